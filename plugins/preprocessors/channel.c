/* One channel of an image, or its grey. */
#include <microtome.h>

typedef struct {
  const char *name;
} Channel;

static const MtParam params[] = {
  { MT_TEXT (Channel, name), "grey",
    .help = "red, green, blue or grey; a name from data.channels; or a number from 1" },
  { 0 },
};

/* A grey image in a set of grey images is each of its colours. */
static gboolean
find_channel (const Channel *self, const MtShape *in, int *channel, GError **error)
{
  static const char *const colours[] = { "red", "green", "blue", NULL };
  gboolean plain = !in->names || g_str_equal (in->names[0], colours[0]);
  const char *const *names = in->names ? in->names : colours;
  guint64 number = 0;

  for (*channel = 0; names[*channel]; ++*channel)
    if (g_ascii_strcasecmp (names[*channel], self->name) == 0) {
      *channel = MIN (*channel, (int) in->cols - 1);
      return TRUE;
    }
  if (g_ascii_string_to_unsigned (self->name, 10, 1, in->cols, &number, NULL) ||
      (plain && g_regex_match_simple ("^gr[ae]y$", self->name, G_REGEX_CASELESS, 0))) {
    *channel = number ? (int) number - 1 : MT_GREY;
    return TRUE;
  }

  g_autofree char *known = g_strjoinv (", ", (char **) names);

  return mt_refuse (error, "there is no channel '%s'; name takes %s%s, or a number up to %zu%s",
                    self->name, known, plain ? ", grey" : "", in->cols,
                    in->cols == 1 ? ". To pick among separate stains, make this the first step"
                                  : "");
}

static gboolean
channel_check (const void *self, const MtShape *in, size_t rows, size_t *cols, GError **error)
{
  *cols = 1;
  return !in->cols || find_channel (self, in, &(int){ 0 }, error);
}

static gboolean
channel_open (MtNode *node, GError **error)
{
  node->cols = 1;
  node->prepared = g_new (int, 1);
  node->free_prepared = g_free;
  return find_channel (node->params, &node->in, node->prepared, error);
}

static MtImage *
channel_transform (const MtNode *node, const MtImage *image, GError **error)
{
  int channel = *(const int *) node->prepared;

  if (channel != MT_GREY || !image->colour)
    return mt_image_crop (image, (MtBox){ 0, 0, image->width, image->height }, MAX (channel, 0),
                          error);

  MtImage *grey = mt_image_new (image->width, image->height, 1, MT_PIXEL_FLOAT, error);

  for (size_t y = 0; grey && y < image->height; y++)
    mt_image_read (image, MT_GREY, 0, y, image->width, (float *) grey->pixels + y * image->width);
  return grey;
}

static const MtNodeClass channel_class = {
  .size = sizeof (MtNodeClass),
  .name = "channel",
  .kind = MT_PREPROCESSOR,
  .version = 1,
  .traits = MT_PICKS_CHANNELS,
  .summary = "One channel of an image, or its grey",
  .method = "Images were reduced to their channel {name}.",
  .params = params,
  .params_size = sizeof (Channel),
  .check = channel_check,
  .open = channel_open,
  .transform = channel_transform,
};

MT_PLUGIN_NODES (&channel_class);
