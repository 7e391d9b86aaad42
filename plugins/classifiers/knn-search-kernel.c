#include "classifiers/knn-search.h"
#include "common/lanes.h"
#include <math.h>

/* In each lane, the most frequent of @k classes; of equals, the earliest. */
MT_INLINE MtIntVec
most_frequent (const MtIntVec *classes, size_t k)
{
  MtIntVec winner = classes[0], most = { 0 };

  for (size_t i = 0; i < k; i++) {
    MtIntVec votes = { 0 };

    for (size_t j = i; j < k; j++)
      votes -= classes[j] == classes[i];
    MtIntVec leads = votes > most;

    winner = (leads & classes[i]) | (~leads & winner);
    most = (leads & votes) | (~leads & most);
  }
  return winner;
}

guint32
MT_KERNEL (mt_vote_by_distance) (const MtVoters *voters, const float *distances)
{
  float nearest[MT_MOST_VOTERS];
  guint32 rows[MT_MOST_VOTERS] = { 0 };
  MtIntVec classes[MT_MOST_VOTERS], closer = { 0 };
  MtVec lowest = mt_splat (INFINITY);
  size_t k = voters->k, whole = voters->rows / MT_LANES * MT_LANES;
  float limit = INFINITY;

  /* The k-th least of the lanes' minima is at least the k-th least of all, and seldom much more. */
  for (size_t first = 0; first < whole; first += MT_LANES)
    lowest = mt_min (lowest, mt_load (distances + first));
  for (int i = 0; i < MT_LANES; i++)
    closer -= mt_splat (lowest[i]) <= lowest;
  lowest = mt_select (closer >= (int) k, lowest, mt_splat (INFINITY));
  for (int i = 0; i < MT_LANES; i++)
    limit = MIN (limit, lowest[i]);
  for (size_t i = 0; i < k; i++)
    nearest[i] = limit * 1.000001f + G_MINFLOAT;

  for (size_t first = 0; first < voters->rows; first += MT_LANES)
    for (guint lanes = mt_lanes_below (mt_load (distances + first), mt_splat (nearest[k - 1]));
         lanes; lanes &= lanes - 1) {
      size_t row = first + __builtin_ctz (lanes), at = k - 1;

      if (row >= voters->rows || !(distances[row] < nearest[at]))
        continue;
      for (; at > 0 && distances[row] < nearest[at - 1]; at--) {
        nearest[at] = nearest[at - 1];
        rows[at] = rows[at - 1];
      }
      nearest[at] = distances[row];
      rows[at] = row;
    }
  classes[0] = (MtIntVec){ 0 };
  for (size_t i = 0; i < k; i++)
    classes[i] = (MtIntVec){ 0 } + (gint32) voters->labels[rows[i]];
  return most_frequent (classes, k)[0];
}

MT_INLINE MtIntVec
vote_in_lanes (const MtVoters *voters, const MtRanked *ranked, const float *values, MtVec point,
               size_t k)
{
  MtVec nearest[MT_MOST_VOTERS];
  MtIntVec classes[MT_MOST_VOTERS];

  classes[0] = (MtIntVec){ 0 };
  for (size_t i = 0; i < k; i++) {
    nearest[i] = mt_splat (INFINITY);
    classes[i] = (MtIntVec){ 0 };
  }
  for (size_t r = 0; r < voters->rows; r++) {
    MtVec difference = mt_load (values + ranked[r].row * MT_MOST_LANES) - point;
    MtVec distance = ranked[r].distance + difference * difference;

    if (r % 16 == 0 && !mt_lanes_below (mt_splat (ranked[r].bound), nearest[k - 1]))
      break;
    if (!mt_lanes_below (distance, nearest[k - 1]))
      continue;
    MtVec class = (MtVec) ((MtIntVec){ 0 } + (gint32) voters->labels[ranked[r].row]);

    for (size_t i = k; i-- > 0;) {
      MtVec moved =
          i ? mt_select (distance < nearest[i - 1], (MtVec) classes[i - 1], class) : class;

      classes[i] = (MtIntVec) mt_select (distance < nearest[i], moved, (MtVec) classes[i]);
      nearest[i] = mt_min (nearest[i], i ? mt_max (distance, nearest[i - 1]) : distance);
    }
  }
  return most_frequent (classes, k);
}

void
MT_KERNEL (mt_vote_by_column) (const MtVoters *voters, const MtRanked *ranked, const float *values,
                               const float *point, guint32 *classes)
{
  /* With the default k known to the compiler, the lists stay in registers. */
  for (size_t lane = 0; lane < MT_MOST_LANES; lane += MT_LANES)
    *(MtIntVec *) (classes + lane) =
        voters->k == 5
            ? vote_in_lanes (voters, ranked, values + lane, mt_load (point + lane), 5)
            : vote_in_lanes (voters, ranked, values + lane, mt_load (point + lane), voters->k);
}
