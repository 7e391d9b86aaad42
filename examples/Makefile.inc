# Installed under $(docdir)/examples. They are built by their own Makefiles, as anyone's would be.
nobase_dist_doc_DATA = \
	examples/mrmr/Makefile examples/mrmr/mrmr.c examples/mrmr/pipeline.yaml \
	examples/programs/embed.py examples/programs/patches.py examples/programs/rank.py \
	examples/programs/pipeline.yaml
