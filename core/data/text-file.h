/* A table's file as UTF-8 text, whole or in pieces that end with a row. */
#pragma once

#include <microtome/base.h>

typedef struct MtTextFile MtTextFile;

/* A piece has about @piece bytes; with 0 it is the whole file. @path must outlive it. */
MtTextFile *mt_text_file_open (const char *path, size_t piece, GError **error);
void mt_text_file_free (MtTextFile *file);

/* The caller may write to the piece, which lives until the next call. */
char *mt_text_file_next (MtTextFile *file, GError **error);
gboolean mt_text_file_has_ended (const MtTextFile *file);
