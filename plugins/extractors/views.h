/* Turned and mirrored views of square descriptors. A view only moves a descriptor's values about,
 * so an extractor describes the image as it is, and this does the rest. */
#pragma once

#include "common/dispatch.h"

/* Its members follow an extractor's own parameters, as MT_VIEW_PARAMS lists them. */
typedef struct {
  int views;
  gboolean align, everywhere;
} MtViewParams;

#define MT_VIEW_FIELD(type, Struct, field) #field, (type), FALSE, offsetof(Struct, view.field)
#define MT_VIEW_PARAMS(Struct)                                                                     \
  { MT_VIEW_FIELD (MT_PARAM_INT, Struct, views), "1", .min = 1, .max = 8,                          \
    .help = "Views whose descriptors are pooled: 2 adds a half turn, 4 all quarter turns, and 8 "  \
            "their mirror images" },                                                               \
      { MT_VIEW_FIELD (MT_PARAM_BOOL, Struct, align), "false",                                     \
        .help = "In place of views: turn and mirror each descriptor to a standard position, at "   \
                "no extra cost" },                                                                 \
  {                                                                                                \
    MT_VIEW_FIELD (MT_PARAM_BOOL, Struct, everywhere), "false",                                    \
        .help = "Also describe what lies outside the mask, which then serves only for rings"       \
  }

gboolean mt_views_check (const MtViewParams *params, GError **error);

/* A descriptor is `planes` grids, row by row, of cells with `angles` values each. The angles go
 * round from +x towards +y. */
typedef struct {
  size_t planes, side, angles;
} MtLayout;

enum { MT_MOST_VIEWS = 8 };

typedef struct {
  size_t cols;
  guint32 *sources;    /* for each view, where each of its values comes from */
  float *along, *down; /* weights whose two sums are the direction that a descriptor points in */
} MtViews;

MtViews *mt_views_new (MtLayout layout);
void mt_views_free (MtViews *views);

/* @image without its mask, if the parameters say so. It shares the memory. */
MtImage mt_views_extent (const MtViewParams *params, const MtImage *image);

/* Calls @extract, which gives @count descriptors, once for each view. */
typedef void (*MtPlainExtract) (const MtNode *node, const MtImage *image, MtSink *sink);
void mt_views_extract (const MtViews *views, const MtViewParams *params, MtPlainExtract extract,
                       const MtNode *node, const MtImage *image, size_t count, MtSink *sink);

/* Writes that @view of each row to @out; with a negative one, each row's standard view. */
MT_KERNEL_DECLARE (void, mt_views_turn,
                   (const MtViews *views, int view, const MtMatrix *in, const MtMatrix *out));
