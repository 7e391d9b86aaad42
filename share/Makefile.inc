EXTRA_DIST += share/microtome.pc.in share/microtome.1.in share/manual.awk
CLEANFILES += microtome.pc microtome.1

# Here and not in configure, so that `make prefix=...` counts.
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = microtome.pc
microtome.pc: share/microtome.pc.in Makefile
	$(AM_V_GEN)$(SED) -e 's|[@]VERSION@|$(VERSION)|' -e 's|[@]libdir@|$(libdir)|' \
	  -e 's|[@]includedir@|$(includedir)|' $(srcdir)/share/microtome.pc.in >$@

# These two let the build tree's microtome find its pipelines and templates, and build plugins.
core/.libs/pkgconfig/microtome.pc: share/microtome.pc.in core/libmicrotome.la
	$(AM_V_at)$(MKDIR_P) core/.libs/pkgconfig && $(SED) -e 's|[@]VERSION@|$(VERSION)|' \
	  -e 's|[@]libdir@|$(abs_builddir)/core/.libs|' -e 's|[@]includedir@|$(abs_srcdir)/core/include|' \
	  $(srcdir)/share/microtome.pc.in >$@
core/.libs/microtome-source:
	$(AM_V_at)$(MKDIR_P) core/.libs && rm -f $@ && $(LN_S) "$$(cd $(srcdir) && pwd)" $@

# Its commands and options are those of --help.
nodist_man1_MANS = microtome.1
microtome.1: share/microtome.1.in share/manual.awk microtome$(EXEEXT)
	$(AM_V_GEN)$(AWK) -v program=./microtome$(EXEEXT) -v version='$(VERSION)' -v docdir='$(docdir)' \
	  -f $(srcdir)/share/manual.awk $(srcdir)/share/microtome.1.in >$@.tmp && mv $@.tmp $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = share/completion/microtome

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)'
	$(INSTALL_DATA) $(srcdir)/docs/* '$(DESTDIR)$(docdir)'
uninstall-local:
	for page in $(srcdir)/docs/*; do rm -f '$(DESTDIR)$(docdir)'/"$${page##*/}"; done

# After a change to a node's parameters or summary.
reference: all
	MICROTOME_PLUGIN_PATH= XDG_DATA_HOME=/nonexistent ./microtome nodes --markdown >nodes.md
	mv nodes.md $(srcdir)/docs/nodes.md
.PHONY: reference
