/* Test images, and a sink that keeps what it is given. */
#pragma once

#include "support/support.h"

/* Waves and noise that span 0..1 exactly, in whole 255ths so that every type can hold them. */
MtImage *textured_image (size_t width, size_t height, size_t channels, MtPixelType type,
                         guint64 seed);

/* @value is in 0..1 for the integer types. */
void set_pixel (MtImage *image, size_t channel, size_t i, double value);
void fill_image (MtImage *image, double value);

/* An off-centre disc with holes. */
void add_mask (MtImage *image, guint64 seed);

/* @count of the real images that match @pattern, evenly spaced. */
GPtrArray *read_images (const char *pattern, size_t count);

/* These images as a training set, with seed 1. */
MtTraining training_of_images (MtImage **images, size_t count);

typedef struct {
  MtSink sink;
  size_t rows, cols;
  GArray *values, *centres;
} Descriptors;

/* Checks that every block but the last is full, and that count() agrees. @picks may be NULL. */
Descriptors *extract (const MtNode *node, const MtImage *image, const size_t *picks,
                      size_t n_picks);
void descriptors_free (Descriptors *descriptors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Descriptors, descriptors_free)

const float *descriptor_at (const Descriptors *descriptors, size_t i);
MtPoint centre_at (const Descriptors *descriptors, size_t i);
double largest_difference (const float *a, const float *b, size_t count);

/* What holds for every dense extractor: a mask and picks only leave descriptors out, and depth
 * and brightness do not matter. */
void assert_mask_and_picks_select (const MtNode *node, size_t width, size_t height, guint64 seed);
void assert_blind_to_depth (const MtNode *node);
