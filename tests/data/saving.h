/* Writes pictures and arrays in the forms that other programs give them. */
#pragma once

#include "support/support.h"

enum { SIDE = 32 };

typedef enum { GREY, MIN_IS_WHITE, RGB, PALETTE, CMYK } Colours;

/* As stored. The channels of later pages count on from those of the first. */
typedef double (*Painter) (size_t x, size_t y, size_t channel);

/* A square picture. Entry i of its palette is the grey 255 - i. */
typedef struct {
  const char *suffix; /* png or tif */
  Painter painter;
  guint bits;
  Colours colours;
  guint extras;   /* channels beyond those of the colours */
  gboolean alpha; /* the first of those is */
  gboolean interlaced;

  /* TIFF only. */
  guint format;     /* a SAMPLEFORMAT_, unless unsigned */
  const char *mode; /* of TIFFOpen(), unless "w" */
  gboolean planar, tiled;
  guint more_pages;
  gboolean pyramid; /* each page is twice the one before, and the last has the full size */
  const char *description;
} Saving;

/* Adds the suffix to @stem, and makes any missing folders. */
void save_picture (const char *stem, const Saving *saving);

/* Version 1 of the format, with @size bytes of @values. */
void save_npy (const char *path, const char *type, gboolean by_column, const char *shape,
               const void *values, size_t size);

void save_bytes (const char *path, const void *bytes, size_t size);
