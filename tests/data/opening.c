#include "data/opening.h"

static const MtDataset *
try_to_open (const char *settings, GError **error)
{
  static MtSpec *spec;
  static MtDataset *data;
  g_autofree char *text = g_strdup_printf ("data: {%s}\npipeline: [svm]\n", settings);

  g_clear_pointer (&data, mt_dataset_free);
  g_clear_pointer (&spec, mt_spec_free);
  write_text ("p.yaml", text);
  spec = mt_spec_load ("p.yaml", NULL, NULL, error);
  assert_no_error (*error);
  data = mt_dataset_open (&(MtDataRequest){ &spec->data, NULL, TRUE }, error);
  return data;
}

const MtDataset *
open_data (const char *settings)
{
  g_autoptr (GError) error = NULL;
  const MtDataset *data = try_to_open (settings, &error);

  assert_no_error (error);
  return data;
}

void
assert_data_refused (const char *settings, const char *message)
{
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (try_to_open (settings, &error));
  assert_refused (error, message);
}

void
assert_noted (const MtDataset *data, const char *part)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < data->notes->len; i++)
    g_string_append_printf (all, "%s\n", (char *) data->notes->pdata[i]);
  assert_contains (all->str, part);
}

void
assert_names (GStrv names, const char *expected)
{
  g_autofree char *joined = g_strjoinv ("|", names);

  ck_assert_str_eq (joined, expected);
}

void
assert_samples (const MtDataset *data, const char *expected)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (size_t i = 0; i < data->n_samples; i++) {
    const MtSample *sample = &data->samples[i];

    g_string_append_printf (all, "%s%s %s", i ? "|" : "", sample->name,
                            data->classes[sample->label]);
    if (sample->group != MT_NONE)
      g_string_append_printf (all, " %s", data->groups[sample->group]);
  }
  ck_assert_str_eq (all->str, expected);
}

void
assert_column (const char *path, const char *name, const char *expected)
{
  g_auto (GStrv) cells = csv_column (path, name);

  assert_names (cells, expected);
}

void
assert_file_contains (const char *path, const char *part)
{
  g_autofree char *text = read_text (path);

  assert_contains (text, part);
}
