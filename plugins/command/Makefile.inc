plugin_LTLIBRARIES += plugins/command.la
plugins_command_la_SOURCES = \
	plugins/command/command.c plugins/command/crew.c plugins/command/crew.h \
	plugins/command/image-file.c plugins/command/image-file.h \
	plugins/command/program.c plugins/command/program.h
plugins_command_la_CFLAGS = $(plugin_cflags)
plugins_command_la_LDFLAGS = $(module_ldflags)
plugins_command_la_LIBADD = $(module_libs) $(TIFF_LIBS)
