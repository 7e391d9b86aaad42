/* Draws the demo's synthetic tiles, which imitate tissue stained with haematoxylin and eosin.
 *
 * Every tile mixes the same four structures, and its class only makes one of them more common,
 * so some tiles are ambiguous. Patients differ in staining, focus and the size of nuclei. */
#include <errno.h>
#include <glib.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>

enum { SIDE = 128, PATIENTS = 12, TILES_PER_CLASS = 6, STRUCTURES_PER_TILE = 12, LATTICE = 64 };
enum { GLANDS, LYMPHOCYTES, STROMA, TUMOUR, CLASSES };

static const char *const class_names[CLASSES] = { "glands", "lymphocytes", "stroma", "tumour" };

/* The chance that a structure is of the tile's class, and not of a class drawn at random. */
static const double purity = 0.45;

/* Optical densities in red, green and blue (Ruifrok and Johnston 2001). */
static const double haematoxylin_density[3] = { 0.65, 0.70, 0.29 };
static const double eosin_density[3] = { 0.07, 0.99, 0.11 };

typedef struct {
  double haematoxylin, eosin; /* the strength of each stain */
  double scale;               /* of nuclei */
  double edge;                /* the width of an edge, in pixels */
} Patient;

typedef struct {
  GRand *random;
  const Patient *patient;
  double fibre_angle;
  double lattice[LATTICE][LATTICE];
  double haematoxylin[SIDE][SIDE], eosin[SIDE][SIDE];
} Tile;

/* An ellipse that replaces what lies under it. */
typedef struct {
  double x, y, angle;
  double length, width; /* half-axes */
  double haematoxylin, eosin;
  double grain; /* how far the haematoxylin clumps */
} Blob;

static double
between (const Tile *tile, double low, double high)
{
  return g_rand_double_range (tile->random, low, high);
}

static double
mix (double from, double to, double share)
{
  return from + (to - from) * share;
}

static double
smoothstep (double t)
{
  t = CLAMP (t, 0, 1);
  return t * t * (3 - 2 * t);
}

/* Smooth noise in -1 .. 1, with features about one unit across. */
static double
noise (const Tile *tile, double x, double y)
{
  unsigned column = (unsigned) (int) floor (x), row = (unsigned) (int) floor (y);
  const double *above = tile->lattice[row % LATTICE], *below = tile->lattice[(row + 1) % LATTICE];
  unsigned left = column % LATTICE, right = (column + 1) % LATTICE;
  double across = smoothstep (x - floor (x));

  return mix (mix (above[left], above[right], across), mix (below[left], below[right], across),
              smoothstep (y - floor (y)));
}

static void
draw_fibres (Tile *tile)
{
  double cosine = cos (tile->fibre_angle), sine = sin (tile->fibre_angle);

  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      double along = x * cosine + y * sine;
      double across = y * cosine - x * sine + 7 * noise (tile, x / 26.0, y / 26.0);
      double fibres = noise (tile, along / 16, across / 2.5) + noise (tile, along / 30, across / 8);

      tile->eosin[y][x] = MAX (0.45 + 0.2 * fibres + 0.08 * noise (tile, x / 2.0, y / 2.0), 0);
      tile->haematoxylin[y][x] = 0.22 * tile->eosin[y][x];
    }
}

static void
draw_blob (Tile *tile, Blob blob)
{
  double cosine = cos (blob.angle), sine = sin (blob.angle);
  double reach = 1.2 * MAX (blob.length, blob.width) + tile->patient->edge;

  for (int y = (int) MAX (blob.y - reach, 0); y < MIN (blob.y + reach, SIDE); y++)
    for (int x = (int) MAX (blob.x - reach, 0); x < MIN (blob.x + reach, SIDE); x++) {
      double along = (x - blob.x) * cosine + (y - blob.y) * sine;
      double across = (y - blob.y) * cosine - (x - blob.x) * sine;
      double radius = hypot (along / blob.length, across / blob.width) +
                      0.12 * noise (tile, x / 5.0 + blob.x, y / 5.0);
      double cover = smoothstep (0.5 + (1 - radius) * blob.width / tile->patient->edge);
      double clumps = 1 + blob.grain * noise (tile, x / 1.6 + blob.x, y / 1.6 + blob.y);
      double rim = 0.8 + 0.35 * radius * radius;

      tile->haematoxylin[y][x] =
          mix (tile->haematoxylin[y][x], blob.haematoxylin * clumps * rim, cover);
      tile->eosin[y][x] = mix (tile->eosin[y][x], blob.eosin, cover);
    }
}

static void
draw_nucleus (Tile *tile, Blob nucleus)
{
  double size = tile->patient->scale * between (tile, 0.8, 1.2);

  nucleus.length *= size;
  nucleus.width *= size;
  nucleus.haematoxylin *= between (tile, 0.8, 1.2);
  nucleus.eosin = 0.3;
  draw_blob (tile, nucleus);
}

/* A ring of cells round an empty lumen. */
static void
draw_gland (Tile *tile, double x, double y)
{
  double radius = between (tile, 10, 15);
  int cells = (int) radius;

  draw_blob (tile, (Blob){ x, y, 0, radius + 4, radius + 4, 0.25, 0.4, 0.3 });
  draw_blob (tile, (Blob){ x, y, 0, radius - 6, radius - 6, 0.02, 0.04, 0 });
  for (int i = 0; i < cells; i++) {
    double angle = 2 * G_PI * (i + between (tile, -0.2, 0.2)) / cells;

    draw_nucleus (tile, (Blob){ x + radius * cos (angle), y + radius * sin (angle), angle, 3.4, 2.2,
                                .haematoxylin = 1.2, .grain = 0.3 });
  }
}

/* Cells of one kind, scattered round a point. */
static void
draw_cells (Tile *tile, double x, double y, int count, Blob nucleus, double angle_spread)
{
  for (int i = 0; i < count; i++) {
    nucleus.x = x + between (tile, -17, 17);
    nucleus.y = y + between (tile, -17, 17);
    nucleus.angle = tile->fibre_angle + angle_spread * between (tile, -1, 1);
    draw_nucleus (tile, nucleus);
  }
}

static void
draw_structure (Tile *tile, int kind)
{
  static const Blob lymphocyte = { .length = 3, .width = 2.7, .haematoxylin = 1.7, .grain = 0.15 };
  static const Blob fibroblast = { .length = 7, .width = 1.7, .haematoxylin = 1.3, .grain = 0.25 };
  static const Blob tumour_cell = { .length = 6.5, .width = 4.8, .haematoxylin = 1, .grain = 0.55 };
  double x = between (tile, 0, SIDE), y = between (tile, 0, SIDE);

  if (kind == GLANDS)
    draw_gland (tile, x, y);
  else if (kind == LYMPHOCYTES)
    draw_cells (tile, x, y, 10, lymphocyte, G_PI);
  else if (kind == STROMA)
    draw_cells (tile, x, y, 5, fibroblast, 0.3);
  else
    draw_cells (tile, x, y, 5, tumour_cell, G_PI);
}

static void
draw_tile (Tile *tile, int label)
{
  for (int y = 0; y < LATTICE; y++)
    for (int x = 0; x < LATTICE; x++)
      tile->lattice[y][x] = between (tile, -1, 1);
  tile->fibre_angle = between (tile, 0, G_PI);
  draw_fibres (tile);
  for (int i = 0; i < STRUCTURES_PER_TILE; i++) {
    gboolean typical = between (tile, 0, 1) < purity;

    draw_structure (tile, typical ? label : g_rand_int_range (tile->random, 0, CLASSES));
  }
}

/* Light through the two stains, by the Beer-Lambert law, with a camera's noise. */
static void
photograph (const Tile *tile, png_byte pixels[SIDE][SIDE][3])
{
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      for (int c = 0; c < 3; c++) {
        double density =
            tile->haematoxylin[y][x] * tile->patient->haematoxylin * haematoxylin_density[c] +
            tile->eosin[y][x] * tile->patient->eosin * eosin_density[c];

        pixels[y][x][c] = (png_byte) (4 + 244 * exp (-density) + between (tile, -4, 4));
      }
}

static void
save_tile (const Tile *tile, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  png_image image = {
    .version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE, .format = PNG_FORMAT_RGB
  };
  png_byte pixels[SIDE][SIDE][3];

  photograph (tile, pixels);
  if (g_mkdir_with_parents (folder, 0777) != 0) {
    g_printerr ("cannot make %s: %s\n", folder, g_strerror (errno));
    exit (EXIT_FAILURE);
  }
  if (!png_image_write_to_file (&image, path, FALSE, pixels, 0, NULL)) {
    g_printerr ("cannot write %s: %s\n", path, image.message);
    exit (EXIT_FAILURE);
  }
}

static void
save_patient (const char *folder, int number)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (number);
  g_autofree Tile *tile = g_new (Tile, 1);
  Patient patient;

  tile->random = random;
  tile->patient = &patient;
  patient.haematoxylin = between (tile, 0.8, 1.5);
  patient.eosin = between (tile, 0.7, 1.4);
  patient.scale = between (tile, 0.85, 1.15);
  patient.edge = between (tile, 1.2, 2.4);

  for (int label = 0; label < CLASSES; label++)
    for (int i = 1; i <= TILES_PER_CLASS; i++) {
      g_autofree char *path =
          g_strdup_printf ("%s/%s/patient-%02d-tile-%d.png", folder, class_names[label], number, i);

      draw_tile (tile, label);
      save_tile (tile, path);
    }
}

int
main (int argc, char **argv)
{
  if (argc != 2) {
    g_printerr ("Usage: demo-images FOLDER\n");
    return 2;
  }
  for (int patient = 1; patient <= PATIENTS; patient++)
    save_patient (argv[1], patient);
  g_print ("Drew %d synthetic tiles of %d made-up patients in %s.\n"
           "They are not real tissue, so the scores say nothing about real data.\n",
           PATIENTS * CLASSES * TILES_PER_CLASS, PATIENTS, argv[1]);
  return EXIT_SUCCESS;
}
