/* Tables as people and spreadsheets save them give the values of a clean one, or a message. */
#include "data/opening.h"
#include <math.h>

static const char *const spellings[] = {
  "label,x,y\na,1.5,-20\nb,0.25,4000\n",
  "\xef\xbb\xbflabel,x,y\r\na,1.5,-20\r\nb,0.25,4000",
  "label,x,y\ra,1.5,-20\rb,0.25,4000\r",
  "\"label\",\"x\",\"y\"\n\"a\",\"1.5\",\"-20\"\n\"b\",\"0.25\",\"4000\"\n",
  "Results of March,,\n,,\n Label ,x,y\n\na,1.5,-20\n,,\nb,0.25,4000\n\n",
  "label;x;y\na;1,5;-20\nb;0,25;4000\n",
  "label\tx\ty\na\t1.5\t-20\nb\t0.25\t4000\n",
  "label, x, y,\na, 15e-1, \u221220,\nb, .25, +4E3,\n",
  "sep=;\r\nlabel;x;y\r\na;1,5;-20\r\nb;0,25;4000\r\n",
  "\xef\xbb\xbf\"sep=|\"\nlabel|x|y\na|1.5|-20\nb|0.25|4000\n",
  "Made by,Ada,March\nlabel,x,y\na,1.5,-20\nb,0.25,4000\n",
  "label\u00a0,\" x\",y\n\"a \",1.5,-20\n\u00a0b\u200b,0.25,4000\n",
  "\"\",\"label\",\"x\",\"y\"\n\"1\",\"a\",1.5,-20\n\"2\",\"b\",0.25,4000\n",
  "ObjectNumber,diagnostics_Size,x,y,label\n7,3.5,1.5,-20,a\n2,8.5,.25,4e3,b\n",
  " ,x,y,label\n1,1.5,-20,a\n2,0.25,4000,b\n",
  "ImageNumber,Metadata_A,path,x,z,y,label\n7,3,a.png,1.5,,-20,a\n9,8,b.png,.25,NA,4e3,b\n",
};

START_TEST (every_spelling_gives_the_same_table)
{
  write_text ("t.csv", spellings[_i]);
  const MtDataset *data = open_data ("path: t.csv");

  assert_names (data->form.names, "x|y");
  assert_names (data->classes, "a|b");
  ck_assert_uint_eq (data->n_samples, 2);
  ck_assert_mem_eq (data->table->row[0], ((float[]){ 1.5f, -20 }), 2 * sizeof (float));
  ck_assert_mem_eq (data->table->row[1], ((float[]){ 0.25f, 4000 }), 2 * sizeof (float));
  ck_assert_uint_eq (data->samples[1].label, 1);
}
END_TEST

static const struct {
  const char *text, *settings, *message;
} faults[] = {
  { "label,x\na,1\nb,2\nb,oops\n", "", "line 4, column 'x': 'oops'" },
  { "label,x\na,\"1,234.5\"\nb,2\n", "", "thousands" },
  { "label;x\na;1.234\nb;2.345\n", "", "ambiguous" },
  { "label;x\na;1.5\nb;2,5\n", "", "both points and commas" },
  { "label,x,x\na,1,2\nb,3,4\n", "", "'x' in columns 2 and 3" },
  { "label,x,y\na,1,2\nb,3\na,5,6\n", "", "line 3 has 2" },
  { "label,x\na,1\n,2\n", "", "line 3" },
  { "label,group,x\na,p,1\nb,\u00a0,2\n", "",
    "'group' has empty cells; fill them in, or delete their rows:\n  line 3" },
  { "label,x,y\na,(1.5),1\nb,2.5-,2\n", "", "line 2, column 'x': '(1.5)'" },
  { "name,one,two\ndiagnostics_Size,3,4\nVolume,1.5,2.5\n", "", "transpose it" },
  { "\xff\xfel", "", "not UTF-8" },
  { "label,x\na,1\n\"b,2\n", "", "t.csv:3" },
  { "label,x\n\xe9,1\nb,2\n", "", "not UTF-8" },
  { "PK\3\4", "", "save the table as CSV" },
  { "class,x\na,1\nb,2\n", "", "data.label" },
  { "1,2\n3,4\n", "", "names the columns" },
  { "label,x\n", "", "no rows" },
  { "label,age\na,1\nb,2\n", ", ignore: [ago]", "did you mean 'age'?" },
  { "image,label\n1.png,a\n2.png,b\n", "", "line 3: 2.png" },
};

START_TEST (a_fault_is_located)
{
  g_autofree char *settings = g_strconcat ("path: t.csv", faults[_i].settings, NULL);

  write_text ("t.csv", faults[_i].text);
  assert_data_refused (settings, faults[_i].message);
}
END_TEST

START_TEST (labels_and_groups_stay_as_typed)
{
  write_text ("t.csv", "kind,patient,x\n007,NA,1.5\n7,0,2\nNone,0,1\n'=1+1,10,3\n");
  const MtDataset *data = open_data ("path: t.csv, label: kind, group: patient");

  assert_names (data->classes, "007|7|=1+1|None");
  assert_names (data->groups, "0|10|NA");
  assert_noted (data, "look like missing values");
}
END_TEST

START_TEST (two_spellings_of_an_accent_are_one_name)
{
  write_text ("t.csv", "label,group,x\nb\u00e9nin,Zoe\u0308,1.5\nbe\u0301nin,Zo\u00eb,2\n");
  const MtDataset *data = open_data ("path: t.csv");

  assert_names (data->classes, "b\u00e9nin");
  assert_names (data->groups, "Zoe\u0308");
}
END_TEST

START_TEST (an_accented_column_is_found_in_either_spelling)
{
  write_text ("t.csv", "cate\u0301gorie,a\u0302ge,x\na,1,1.5\nb,5,2\n");
  assert_names (open_data ("path: t.csv, label: cat\u00e9gorie, ignore: [\u00e2ge]")->form.names,
                "x");
}
END_TEST

START_TEST (a_feature_may_be_called_descriptors)
{
  write_text ("t.csv", "label,descriptors\na,120\nb,85\n");
  assert_names (open_data ("path: t.csv")->form.names, "descriptors");
}
END_TEST

/* Exports of other programs. The values were read off the files. */
static const struct {
  const char *file, *settings;
  size_t rows, cols;
  const char *column;
  float second_value;
} exports[] = {
  { "cellprofiler_image.csv", "label: FileName_OrigBlue", 3, 562, "Classify_Large_PctObjectsPerBin",
    7.14285714286f },
  { "cellprofiler_nuclei.csv", "label: ImageNumber", 40, 146, "AreaShape_Area", 325 },
  { "cellprofiler_two_row_header.csv", "label: ImageNumber", 10, 840, "Cells_AreaShape_Compactness",
    1.159952968f },
  { "imagej_results_semicolon.csv", "label: Type", 59, 13, "Mean", 718.333f },
  { "qupath_annotations.tsv", "label: ROI, ignore: [Image]", 59, 10, "Area \u00b5m^2",
    15882755.9f },
};

static char *
export_settings (const char *file, const char *settings)
{
  g_autofree char *folder = real_data ("formats/tables");

  return g_strdup_printf ("path: '%s/%s', %s", folder, file, settings);
}

START_TEST (exports_have_the_right_values)
{
  g_autofree char *settings = export_settings (exports[_i].file, exports[_i].settings);
  const MtDataset *data = open_data (settings);
  size_t column = 0;

  ck_assert_uint_eq (data->n_samples, exports[_i].rows);
  ck_assert_uint_eq (data->form.cols, exports[_i].cols);
  while (column < data->form.cols && !g_str_equal (data->form.names[column], exports[_i].column))
    column++;
  ck_assert_uint_lt (column, data->form.cols);
  ck_assert_float_eq (data->table->row[1][column], exports[_i].second_value);
}
END_TEST

START_TEST (ambiguous_exports_get_their_cause)
{
  g_autofree char *sideways = export_settings ("pyradiomics_shape_transposed.csv", "");
  g_autofree char *with_images = export_settings ("qupath_annotations.tsv", "label: ROI");

  assert_data_refused (sideways, "transpose it");
  assert_data_refused (with_images, "put the image column in data.ignore");
}
END_TEST

START_TEST (missing_values_are_counted)
{
  write_text ("t.csv", "label,x\na,\na,NA\nb,-inf\nb,NaN\nb,2.5\n");
  const MtDataset *data = open_data ("path: t.csv");

  ck_assert_uint_eq (data->missing, 4);
  ck_assert (isnan (data->table->row[2][0]) && data->table->row[4][0] == 2.5f);
}
END_TEST

START_TEST (a_row_counter_is_no_feature_unless_named)
{
  g_autoptr (GString) text = g_string_new ("label,n,x\n");

  for (int i = 0; i < 20; i++)
    g_string_append_printf (text, "%c,%d,%d.5\n", i < 10 ? 'a' : 'b', 3 * i, i % 7);
  write_text ("t.csv", text->str);
  assert_names (open_data ("path: t.csv")->form.names, "x");
  assert_noted (open_data ("path: t.csv"), "count rows");
  assert_names (open_data ("path: t.csv, features: [n]")->form.names, "n|x");
}
END_TEST

START_TEST (two_header_rows_are_joined)
{
  write_text ("t.csv", "Image,Cells,Nuclei,\nImageNumber,Area,Area,label\n1,9.5,2,a\n1,7,3.5,b\n");
  assert_names (open_data ("path: t.csv")->form.names, "Cells_Area|Nuclei_Area");
}
END_TEST

START_TEST (any_float_survives_being_written_and_read)
{
  enum { ROWS = 2000 };
  g_autoptr (GString) text = g_string_new ("label,x\n");
  MtRandom random = mt_random_stream (1, 0);
  float values[ROWS];

  for (size_t i = 0; i < ROWS; i++) {
    values[i] = (float) mt_random_normal (&random);
    values[i] = ldexpf (values[i], (int) mt_random_below (&random, 200) - 100);
    g_string_append_printf (text, i % 2 ? "a,%.9g\n" : "b,%.20e\n", values[i]);
  }
  write_text ("t.csv", text->str);
  const MtDataset *data = open_data ("path: t.csv");

  for (size_t i = 0; i < ROWS; i++)
    ck_assert (data->table->row[i][0] == values[i]);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("tables");
  TCase *tcase = test_case (suite, "tables");

  tcase_add_loop_test (tcase, every_spelling_gives_the_same_table, 0, G_N_ELEMENTS (spellings));
  tcase_add_loop_test (tcase, a_fault_is_located, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tcase, labels_and_groups_stay_as_typed);
  tcase_add_test (tcase, two_spellings_of_an_accent_are_one_name);
  tcase_add_test (tcase, missing_values_are_counted);
  tcase_add_test (tcase, a_row_counter_is_no_feature_unless_named);
  tcase_add_test (tcase, two_header_rows_are_joined);
  tcase_add_test (tcase, any_float_survives_being_written_and_read);
  tcase_add_test (tcase, an_accented_column_is_found_in_either_spelling);
  tcase_add_test (tcase, a_feature_may_be_called_descriptors);
  if (have_real_data ()) {
    tcase_add_loop_test (tcase, exports_have_the_right_values, 0, G_N_ELEMENTS (exports));
    tcase_add_test (tcase, ambiguous_exports_get_their_cause);
  }
  return suite;
}
