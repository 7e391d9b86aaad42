/* An output file that appears whole or not at all. One at a time. */
#pragma once

#include <microtome/base.h>

typedef struct MtDraft MtDraft;

/* Refuses a @path that is one of the NULL-ended @inputs. A NULL @path is standard output. */
MtDraft *mt_draft_open (const char *path, const char *const *inputs, GError **error);

/* A failure shows in mt_draft_check() and mt_draft_commit(). */
void mt_draft_write (MtDraft *draft, const void *bytes, size_t size);
void mt_draft_rewind (MtDraft *draft);
gboolean mt_draft_check (const MtDraft *draft, GError **error);

/* Refuses a draft that would replace the file @input, which may be NULL. */
gboolean mt_draft_spares (const MtDraft *draft, const char *input, GError **error);

gboolean mt_draft_commit (MtDraft *draft, GError **error);
void mt_draft_free (MtDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtDraft, mt_draft_free)
