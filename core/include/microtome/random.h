/* Seeded random streams (SplitMix64), the same on every machine. */
#pragma once

#include <microtome/base.h>

typedef struct {
  guint64 state;
} MtRandom;

static inline guint64
mt_random_next (MtRandom *random)
{
  guint64 z = random->state += G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  z = (z ^ (z >> 30)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
  return z ^ (z >> 31);
}

/* Uniform in [0, 1). */
static inline double
mt_random_uniform (MtRandom *random)
{
  return (double) (mt_random_next (random) >> 11) * 0x1p-53;
}

/* Uniform in 0 .. @bound - 1. A signed number converts in one instruction. */
static inline size_t
mt_random_below (MtRandom *random, size_t bound)
{
  return (size_t) (gint64) (mt_random_uniform (random) * (double) (gint64) bound);
}

/* One of @seed's independent streams. Give each work item its own. */
MT_API MtRandom mt_random_stream (guint64 seed, guint64 item);
MT_API double mt_random_normal (MtRandom *random);

/* 0 .. @count - 1 in random order. Free with g_free(). */
MT_API guint32 *mt_random_permutation (MtRandom *random, size_t count);
