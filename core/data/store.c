#include "data/store.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MOST_BYTES (G_GINT64_CONSTANT (2) << 30)

/* Leaves half of the free space to the results, and stays below `ulimit -f`, which kills. */
static gint64
room_in (int file)
{
  struct statvfs disk;
  struct rlimit limit;
  guint64 room = MOST_BYTES;

  if (fstatvfs (file, &disk) == 0)
    room = MIN (room, (guint64) disk.f_bavail * disk.f_frsize / 2);
  if (getrlimit (RLIMIT_FSIZE, &limit) == 0)
    room = MIN (room, limit.rlim_cur);
  return (gint64) room;
}

MtPixelStore *
mt_store_new (void)
{
  MtPixelStore *store = g_new0 (MtPixelStore, 1);
  g_autofree char *path = g_build_filename (g_get_tmp_dir (), "microtome-XXXXXX", NULL);

  store->file = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (store->file >= 0) {
    unlink (path);
    store->limit = room_in (store->file);
  }
  return store;
}

void
mt_store_free (MtPixelStore *store)
{
  if (store->file >= 0)
    close (store->file);

  g_free (store);
}

/* Writes or reads each plane, then any mask. */
static gboolean
transfer (int file, gint64 offset, const MtImage *image, gboolean writing)
{
  for (size_t c = 0; c < image->channels + (image->mask != NULL); c++) {
    void *bytes = c < image->channels ? mt_picture_plane (image, c) : image->mask;
    size_t size =
        c < image->channels ? mt_picture_plane_bytes (image) : image->width * image->height;
    ssize_t done = writing ? pwrite (file, bytes, size, offset) : pread (file, bytes, size, offset);

    if (done != (ssize_t) size)
      return FALSE;
    offset += done;
  }
  return TRUE;
}

MtKept
mt_store_put (MtPixelStore *store, const MtImage *image, MtDigest digest)
{
  gint64 size = (gint64) (image->channels * mt_picture_plane_bytes (image) +
                          (image->mask ? image->width * image->height : 0));
  gint64 offset = __atomic_fetch_add (&store->used, size, __ATOMIC_RELAXED);
  gboolean kept = offset + size <= store->limit && transfer (store->file, offset, image, TRUE);

  return (MtKept){ image->width,        image->height, image->channels,    image->colour,
                   image->mask != NULL, image->type,   kept ? offset : -1, digest };
}

MtImage *
mt_store_get (const MtPixelStore *store, const MtKept *item)
{
  g_autoptr (MtImage) image =
      item->offset < 0 ? NULL
                       : mt_image_new (item->width, item->height, item->channels, item->type, NULL);

  if (!image)
    return NULL;
  image->colour = item->colour;
  if (item->masked)
    image->mask = g_malloc_n (item->width, item->height);
  return transfer (store->file, item->offset, image, FALSE) ? g_steal_pointer (&image) : NULL;
}
