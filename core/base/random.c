#include <math.h>
#include <microtome/random.h>

MtRandom
mt_random_stream (guint64 seed, guint64 item)
{
  MtRandom first = { seed };
  MtRandom second = { mt_random_next (&first) ^ item };

  return (MtRandom){ mt_random_next (&second) };
}

/* Box and Muller's transform. */
double
mt_random_normal (MtRandom *random)
{
  double radius = sqrt (-2 * log (1 - mt_random_uniform (random)));

  return radius * cos (2 * G_PI * mt_random_uniform (random));
}

guint32 *
mt_random_permutation (MtRandom *random, size_t count)
{
  guint32 *order = g_new0 (guint32, count);

  for (size_t i = 0; i < count; i++) {
    size_t j = mt_random_below (random, i + 1);

    order[i] = order[j];
    order[j] = i;
  }
  return order;
}
