/* A model file, past its checksum and through one prediction. */
#include "model/model.h"
#include "data/listing.h"
#include "data/store.h"
#include "fuzz/target.h"
#include "model/safetensors.h"
#include "run/predict.h"

const char fuzz_name[] = "model";

enum { SIDE = 32, MOST_COLS = 64 };

static void
fill (float *values, size_t count)
{
  MtRandom random = mt_random_stream (1, 0);

  for (size_t i = 0; i < count; i++)
    values[i] = (float) mt_random_uniform (&random);
}

static void
store_image (MtDataset *data)
{
  const MtForm *form = &data->form;
  gboolean rows = form->flow == MT_DESCRIPTORS;
  g_autoptr (MtImage) image =
      mt_image_new (rows ? form->cols : SIDE, SIDE, rows ? 1 : form->cols, MT_PIXEL_FLOAT, NULL);

  image->colour = form->colour;
  fill (image->pixels, image->width * image->height * image->channels);
  data->samples->box = mt_picture_box (image);
  data->samples->stored = mt_store_put (data->store, image, (MtDigest){ 0 });
}

static gboolean
predict_one (const MtModel *model, GError **error)
{
  g_autoptr (MtMatrix) row = mt_matrix_new (1, model->form.cols);
  g_autoptr (GPtrArray) failures = mt_listing_new ();
  MtSample sample = { (char *) "sample", .label = MT_NONE, MT_NONE, MT_NONE, MT_NONE };
  MtDataset data = { &sample, 1, .spec = &model->spec->data, model->form,
                     .store = mt_store_new () };

  fill (row->row[0], row->cols);
  if (model->form.flow == MT_VECTORS)
    data.table = row;
  else
    store_image (&data);

  g_autoptr (MtMatrix) probabilities = mt_predict (model, &data, NULL, failures, error);

  mt_store_free (data.store);
  return probabilities && mt_listing_check (failures, error, "not classified");
}

gboolean
fuzz_input (guint8 *bytes, size_t size, GError **error)
{
  mt_safetensors_seal (bytes, size);

  g_autoptr (GBytes) file = g_bytes_new_static (bytes, size);
  g_autoptr (MtModel) model = mt_model_unpack (file, "model", NULL, error);

  return model && mt_model_runs_nothing (model, error) && mt_predict_check (model, error) &&
         (model->form.cols > MOST_COLS || predict_one (model, error));
}
