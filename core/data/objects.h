/* Label images, whose values number the objects of a field. */
#pragma once

#include <microtome/node.h>

/* As stored, from the first channel. */
static inline double
mt_label_at (const MtImage *mask, size_t pixel)
{
  return mask->type == MT_PIXEL_U8    ? ((const guint8 *) mask->pixels)[pixel]
         : mask->type == MT_PIXEL_U16 ? ((const guint16 *) mask->pixels)[pixel]
                                      : (double) ((const float *) mask->pixels)[pixel];
}

/* Refuses what is no label image. */
gboolean mt_labels_check (const MtImage *mask, GError **error);

/* The labels of a checked mask, for a message. */
char *mt_labels_text (const MtImage *mask);

/* Each pixel's label. A binary mask has its pieces numbered from the top. */
guint32 *mt_labels_new (const MtImage *mask);

typedef struct {
  guint32 label;
  MtBox box; /* with a margin, as far as the field goes */
  MtPoint centroid;
} MtObject;

/* MtObject, by ascending label. */
GArray *mt_objects_list (const MtImage *field, const guint32 *labels, size_t margin);

/* The pixels in @box, with that object alone as their mask. */
MtImage *mt_object_cut (const MtImage *field, const guint32 *labels, guint32 label, MtBox box,
                        GError **error);
