/* A folder's result files, replaced all together or not at all.
 *
 * Files are written to a hidden folder inside it and then moved into place. A hidden ledger has
 * the digest of each, so that only what microtome wrote is ever replaced or removed. */
#pragma once

#include <microtome/base.h>

typedef struct MtOutput MtOutput;

/* Each kind has its own ledger, so that they can share a folder. */
typedef enum { MT_OUTPUT_RESULTS, MT_OUTPUT_AUDIT } MtOutputKind;

/* Makes the folder if need be, and waits for any other writer. Until the output is freed, a signal
 * that would end the process is put off. One at a time in a process. */
MtOutput *mt_output_open (const char *folder, MtOutputKind kind, GError **error);

/* Adds @text to the file @name, such as "figures/roc.svg", and empties @text. A failure shows in
 * mt_output_commit(). */
void mt_output_write (MtOutput *output, const char *name, GString *text);

/* Refuses if writing @name would replace something that microtome did not write. */
gboolean mt_output_check (const MtOutput *output, const char *name, GError **error);

/* Puts the new files in the place of all the earlier ones. */
gboolean mt_output_commit (MtOutput *output, GError **error);

/* Removes whatever was not committed, and any folder that was made for it. */
void mt_output_free (MtOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MtOutput, mt_output_free)
