/* A matrix of descriptors in an HDF5 file: the dataset that the user names, or `features`, or
 * the file's one matrix of floats. */
#include "readers/pixels.h"
#include <hdf5.h>

#define SIGNATURE "\x89HDF\r\n\x1a\n"

/* The library is not built for threads everywhere. */
static GMutex mutex;

static gboolean
is_float_matrix (hid_t dataset)
{
  hid_t space = H5Dget_space (dataset), type = H5Dget_type (dataset);
  gboolean fits = H5Sget_simple_extent_ndims (space) >= 2 && H5Tget_class (type) == H5T_FLOAT;

  H5Sclose (space);
  H5Tclose (type);
  return fits;
}

static herr_t
note_matrix (hid_t file, const char *name, const H5L_info_t *link, void *names)
{
  hid_t dataset = link->type == H5L_TYPE_HARD ? H5Dopen2 (file, name, H5P_DEFAULT) : -1;

  if (dataset >= 0 && is_float_matrix (dataset))
    g_ptr_array_add (names, g_utf8_make_valid (name, -1));
  if (dataset >= 0)
    H5Dclose (dataset);
  return 0;
}

static hid_t
open_dataset (hid_t file, const char *chosen, GError **error)
{
  hid_t dataset = H5Dopen2 (file, chosen ? chosen : "features", H5P_DEFAULT);
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  if (dataset >= 0)
    return dataset;
  H5Lvisit (file, H5_INDEX_NAME, H5_ITER_INC, note_matrix, names);
  if (!chosen && names->len == 1)
    dataset = H5Dopen2 (file, names->pdata[0], H5P_DEFAULT);

  g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);

  if (dataset < 0)
    mt_refuse (error, "it has no dataset '%s'; set data.dataset to one of its matrices: %.1000s",
               chosen ? chosen : "features", *list ? list : "there are none");
  return dataset;
}

static MtImage *
read_dataset (hid_t dataset, GError **error)
{
  hid_t space = H5Dget_space (dataset);
  hsize_t sizes[H5S_MAX_RANK];
  guint64 shape[H5S_MAX_RANK] = { 0 };
  int axes = H5Sget_simple_extent_dims (space, sizes, NULL);

  H5Sclose (space);
  for (int i = 0; i < axes; i++)
    shape[i] = sizes[i];

  size_t rows, cols;
  g_autoptr (MtImage) image = mt_descriptors_shape (shape, MAX (axes, 0), &rows, &cols, error)
                                  ? mt_image_new (cols, rows, 1, MT_PIXEL_FLOAT, error)
                                  : NULL;

  if (image &&
      H5Dread (dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, image->pixels) < 0) {
    mt_refuse (error, "its dataset is damaged, holds no numbers, or needs a filter that HDF5 lacks "
                      "here, such as lzf; save it plain or with gzip");
    return NULL;
  }
  return g_steal_pointer (&image);
}

static MtImage *
read_hdf5 (MtReading *reading, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&mutex);

  H5Eset_auto2 (H5E_DEFAULT, NULL, NULL);

  hid_t file = H5Fopen (reading->path, H5F_ACC_RDONLY, H5P_DEFAULT);

  if (file < 0) {
    mt_refuse (error,
               "damaged HDF5 file, or one that is still being written; copy or save it again");
    return NULL;
  }

  hid_t dataset = open_dataset (file, reading->dataset, error);
  MtImage *image = dataset < 0 ? NULL : read_dataset (dataset, error);

  if (dataset >= 0)
    H5Dclose (dataset);
  H5Fclose (file);
  /* A thread that ends with errors on its stack keeps the library from closing. */
  H5Eclear2 (H5E_DEFAULT);
  return image;
}

/* The signature may follow a user's block of 512 bytes, or of twice that, and so on. */
static gboolean
recognises (const guint8 *bytes, size_t length)
{
  for (size_t at = 0; at + strlen (SIGNATURE) <= length; at = MAX (2 * at, 512))
    if (memcmp (bytes + at, SIGNATURE, strlen (SIGNATURE)) == 0)
      return TRUE;
  return FALSE;
}

static const MtReaderClass reader = {
  .size = sizeof reader,
  .name = "hdf5",
  .summary = "A matrix of descriptors in an HDF5 file",
  .suffixes = (const char *const[]){ ".h5", ".hdf5", ".hdf", NULL },
  .recognises = recognises,
  .read = read_hdf5,
  .descriptors = TRUE,
};

MT_PLUGIN_READERS (&reader);
