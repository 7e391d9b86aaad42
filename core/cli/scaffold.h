#pragma once

#include <microtome/base.h>

/* Writes the new folder @name, with a working plugin of that @kind, its Makefile and pipelines. */
gboolean mt_scaffold (const char *kind, const char *name, GError **error);
