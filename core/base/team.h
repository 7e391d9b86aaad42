/* Processes on any machines that do one job together, and share nothing but a folder. Each goes
 * through all of the job, and claims the pieces that no other has. Any of them could do it alone,
 * and a piece that is done twice only wastes time, so one that dies costs no more than its pieces.
 *
 * It needs only what NFS has: an atomic symlink() and rename(), and no locks or common clock. A
 * process that has joined no team gets every claim. Any thread. */
#pragma once

#include "base/digest.h"

/* @name is "SEAT.ATTEMPT", where a later attempt in a seat means that the earlier ones are over.
 * Every few seconds, what @describe gives is published as a sign of life. */
gboolean mt_team_join (const char *folder, const char *name, char *(*describe) (void),
                       GError **error);
gboolean mt_team_is_joined (void);

/* From outside: says that a member is over, and what it last published (or NULL). */
void mt_team_bury (const char *folder, const char *name);
char *mt_team_news (const char *folder, const char *name);

/* FALSE while another member has it. */
gboolean mt_team_claim (MtDigest key);
void mt_team_release (MtDigest key);

/* Between two looks at what others have done. */
void mt_team_pause (void);

/* Results that matter to this job alone. Getting gives NULL for one that is not there. */
void mt_team_put (MtDigest key, GBytes *bytes);
GBytes *mt_team_get (MtDigest key);

typedef struct {
  size_t count;
  const MtDigest *keys;
  /* How many threads each piece can keep busy. */
  const size_t *widths;
  /* Takes in a piece that is done, if it is. */
  gboolean (*fetch) (size_t piece, void *data);
  /* Does the chosen pieces, and puts them where fetch() looks. */
  void (*make) (const gboolean *chosen, void *data);
  void *data;
} MtDivision;

/* Returns when every piece was made here or fetched. Without a team, it makes all at once. */
void mt_team_divide (const MtDivision *division);
