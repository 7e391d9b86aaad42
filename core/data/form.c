#include "data/form.h"
#include "data/listing.h"

static MtForm
form_of (const MtKept *stored, MtFlow flow)
{
  return (MtForm){ flow, flow == MT_DESCRIPTORS ? stored->width : stored->channels,
                   stored->colour };
}

static char *
describe (const MtForm *form)
{
  return form->flow == MT_DESCRIPTORS ? g_strdup_printf ("has rows of %zu values", form->cols)
         : form->cols == 1            ? g_strdup ("is grey")
         : form->colour               ? g_strdup ("is in colour")
                                      : g_strdup_printf ("has %zu channels", form->cols);
}

/* Grey stands in for colour. */
static gboolean
fits (const MtForm *own, const MtForm *wanted)
{
  return wanted->colour ? own->colour || own->cols == 1 : !own->colour && own->cols == wanted->cols;
}

static GStrv
name_channels (const MtForm *form, const MtList *named)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (form->flow != MT_IMAGES || (form->cols == 1 && !named->count))
    return NULL;
  if (form->colour)
    g_strv_builder_add_many (names, "red", "green", "blue", NULL);
  for (size_t c = 0; c < named->count; c++)
    if (!g_str_equal (named->texts[c], MT_UNUSED))
      g_strv_builder_add (names, named->texts[c]);
  for (size_t c = 0; !form->colour && !named->count && c < form->cols; c++) {
    g_autofree char *name = g_strdup_printf ("channel%zu", c + 1);

    g_strv_builder_add (names, name);
  }
  return g_strv_builder_end (names);
}

gboolean
mt_form_settle (MtDataset *dataset, const GArray *entries, GError **error)
{
  g_autoptr (GPtrArray) odd = mt_listing_new ();
  const MtSample *model = &mt_entry (entries, 0)->sample;
  MtForm *form = &dataset->form;
  guint grey = 0;

  for (guint i = 0; i < entries->len && model->stored.channels == 1; i++)
    if (mt_entry (entries, i)->sample.stored.colour)
      model = &mt_entry (entries, i)->sample;
  *form = form_of (&model->stored, form->flow);
  form->names = name_channels (form, &dataset->spec->channels);
  form->masked = TRUE;

  for (guint i = 0; i < entries->len; i++) {
    MtSample *sample = &mt_entry (entries, i)->sample;
    MtForm own = form_of (&sample->stored, form->flow);

    form->masked &= sample->mask != NULL;
    if (!fits (&own, form)) {
      g_autofree char *has = describe (&own);

      mt_listing_add (odd, "%s %s", sample->name, has);
    } else if (own.cols != form->cols) {
      /* Nodes see three channels here, and one in a set of grey images. */
      mt_digest_add_text (&sample->digest, "as colour");
      grey++;
    }
  }
  if (grey)
    mt_listing_add (dataset->notes,
                    "%u of %u images are grey, and are read as colour like the others", grey,
                    entries->len);

  g_autofree char *has = describe (form);

  return mt_listing_check (odd, error, "all %s; %s %s, but",
                           form->flow == MT_IMAGES ? "images need the same channels"
                                                   : "descriptors need one length, a row each",
                           model->name, has);
}

gboolean
mt_form_check (const MtDataRequest *request, const MtSample *sample, GError **error)
{
  const MtForm *wanted = request->expected;
  MtForm own = form_of (&sample->stored, wanted->flow);

  if (!fits (&own, wanted)) {
    g_autofree char *has = describe (&own), *had = describe (wanted);

    return mt_refuse (error, "it %s, but what the model was trained on %s%s", has, had,
                      wanted->flow == MT_IMAGES ? "; export it with the same channels" : "");
  }
  return !wanted->masked || sample->mask || g_strcmp0 (request->spec->mask, MT_UNUSED) == 0 ||
         mt_refuse (error, "it has no mask, and the model was trained with masks; name them as in "
                           "--set 'data.mask=" MT_STEM "_mask.png', or take whole images with "
                           "--set data.mask=" MT_UNUSED);
}

void
mt_form_copy (MtForm *to, const MtForm *from)
{
  *to = *from;
  to->names = g_strdupv (from->names);
}
