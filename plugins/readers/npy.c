/* NumPy's .npy format, versions 1 to 3: a header that is a Python dict, and then the values. */
#include "readers/pixels.h"

#define MAGIC "\x93NUMPY"

enum { MOST_AXES = 32, MOST_HEADER = 1 << 16 };

typedef struct {
  char kind; /* f, i, u or b */
  size_t size;
  gboolean swapped, by_column;
  guint64 shape[MOST_AXES];
  size_t axes;
} Layout;

static char *
field (const char *header, const char *pattern)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static gboolean
read_layout (const char *header, Layout *layout, GError **error)
{
  g_autofree char *type =
      field (header, "['\"]descr['\"]:\\s*['\"]([<>|=](f[248]|[iu][1248]|b1))['\"]");
  g_autofree char *order = field (header, "['\"]fortran_order['\"]:\\s*(True|False)");
  g_autofree char *shape = field (header, "['\"]shape['\"]:\\s*\\(([\\dL, ]*)\\)");

  if (!order || !shape)
    return mt_refuse (error, "damaged .npy file (its header); copy or save it again");
  if (!type)
    return mt_refuse (error, "the array does not hold plain numbers; save it as float32");
  *layout = (Layout){ type[1], type[2] - '0', type[0] == (G_BYTE_ORDER == G_BIG_ENDIAN ? '<' : '>'),
                      *order == 'T' };
  for (char *at = shape; *(at += strspn (at, "L, ")) && layout->axes < MOST_AXES;)
    layout->shape[layout->axes++] = g_ascii_strtoull (at, &at, 10);
  return TRUE;
}

static float
value_at (const Layout *layout, const guint8 *bytes)
{
  union {
    guint8 bytes[8], u1;
    gint8 i1;
    guint16 u2;
    gint16 i2;
    guint32 u4;
    gint32 i4;
    guint64 u8;
    gint64 i8;
    float f4;
    double f8;
  } v = { 0 };
  size_t size = layout->size;

  for (size_t i = 0; i < size; i++)
    v.bytes[i] = bytes[layout->swapped ? size - 1 - i : i];
  if (layout->kind == 'f')
    return size == 2 ? (float) mt_half_value (v.u2) : size == 4 ? v.f4 : (float) v.f8;
  if (layout->kind == 'i')
    return (float) (size == 1 ? v.i1 : size == 2 ? v.i2 : size == 4 ? v.i4 : v.i8);
  return (float) (size == 1 ? v.u1 : size == 2 ? v.u2 : size == 4 ? v.u4 : v.u8);
}

static void
convert (const Layout *layout, const guint8 *values, MtImage *image)
{
  size_t rows = image->height, cols = image->width;
  float *out = image->pixels;

  if (layout->kind == 'f' && layout->size == sizeof (float) && !layout->swapped &&
      !layout->by_column) {
    memcpy (out, values, image->plane_size);
    return;
  }
  for (size_t i = 0; i < rows; i++)
    for (size_t j = 0; j < cols; j++)
      *out++ = value_at (layout,
                         values + (layout->by_column ? j * rows + i : i * cols + j) * layout->size);
}

static MtImage *
read_npy (MtReading *reading, GError **error)
{
  const guint8 *bytes = reading->bytes;
  size_t start = bytes[6] == 1 ? 10 : 12, length = 0;
  Layout layout = { 0 };

  for (size_t i = start; i-- > 8;)
    length = length << 8 | bytes[i];

  g_autofree char *header = g_strndup ((const char *) bytes + start,
                                       MIN (MIN (length, MOST_HEADER), reading->length - start));
  size_t rows, cols;

  if (!read_layout (header, &layout, error) ||
      !mt_descriptors_shape (layout.shape, layout.axes, &rows, &cols, error))
    return NULL;
  if (start + length + rows * cols * layout.size > reading->length) {
    mt_refuse (error, "damaged .npy file (truncated); copy or save it again");
    return NULL;
  }

  MtImage *image = mt_image_new (cols, rows, 1, MT_PIXEL_FLOAT, error);

  if (image)
    convert (&layout, bytes + start + length, image);
  return image;
}

static gboolean
recognises (const guint8 *bytes, size_t length)
{
  return length >= 12 && memcmp (bytes, MAGIC, strlen (MAGIC)) == 0;
}

static const MtReaderClass reader = {
  .size = sizeof reader,
  .name = "npy",
  .summary = "A NumPy matrix of descriptors",
  .suffixes = (const char *const[]){ ".npy", NULL },
  .recognises = recognises,
  .read = read_npy,
  .descriptors = TRUE,
};

MT_PLUGIN_READERS (&reader);
