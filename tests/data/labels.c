/* data.labels joins a sheet of diagnoses on the samples' names or groups, and never by chance. */
#include "data/opening.h"

#define BY_FILE "x/p1-1.png a|x/p2-1.png b|y/p2-2.png b"
#define BY_PATIENT "x/p1-1.png a p1|x/p2-1.png b p2|y/p2-2.png b p2"

typedef struct {
  const char *sheet, *settings, *outcome, *note;
} Case;

static const Case joins[] = {
  { "file,label\nx/p1-1.png,a\nx\\p2-1.png,b\ny/p2-2.png,b\n", "path: d", BY_FILE },
  { "age,Image name,label\n1,p1-1,a\n2,p2-1.png,b\n3,p2-2,b\n4,p9-9,a\n", "path: d", BY_FILE,
    "match no sample (1): p9-9" },
  { "picture,label\nC:\\d\\x\\p1-1.png,a\nC:\\d\\x\\p2-1.png,b\nC:\\d\\y\\p2-2.png,b\n", "path: d",
    BY_FILE },
  { "sep=;\r\nStudy;7\r\nPatient;Diagnosis\r\n\"p1 \";a\u00a0\r\np2;b\r\np2;\"b \"\r\n",
    "path: d, group: 'p\\d', label: diagnosis", BY_PATIENT },
  { "file,group,label\np1-1,p1,a\np2-1,p2,b\np2-2,p2,b\n", "path: d", BY_PATIENT },
  { "file,patient,label\np1-1,p1,a\np2-1,p2,b\np2-2,p2,b\n", "path: d, group: patient",
    BY_PATIENT },
  { "file,patient,label\np1-1,p1,a\np2-1,p2,b\np2-2,p2,b\n", "path: d", BY_FILE,
    "set data.group: patient" },
  { "file,label\np1-1,a\np2-1,\n", "path: d, skip_unusable: true", "x/p1-1.png a",
    "(2): x/p2-1.png, y/p2-2.png" },
  { "patient,label\n1,a\n2,b\n", "path: t.csv, group: patient", "1 b 2|2 a 1" },
  { "code,label\nu,a\nv,b\n", "path: t.csv, id: code", "u a|v b" },
  /* In these, `id` only counts the rows. */
  { "id,patient,label\n1,2,b\n2,1,a\n", "path: t.csv, group: patient", "1 b 2|2 a 1" },
  { "id,file,label\n1,2.png,b\n2,1.png,a\n", "path: counted", "1.png a|2.png b" },
  { "id,code,label\n1,2,b\n2,1,a\n", "path: counted, id: code", "1.png a|2.png b" },
  { "file,patient,label\np1-1,p1,a\np2-1,p2,a\np2-2,p2,b\n", "path: d, group: 'p\\d'",
    "x/p1-1.png a p1|x/p2-1.png a p2|y/p2-2.png b p2" },
  { "code,label\nv,b\n", "path: t.csv, id: code, skip_unusable: true", "v b" },
};

static const Case faults[] = {
  { "file,label\np1-1,a\n", "path: d", "data.skip_unusable: true:\n  x/p2-1.png\n  y/p2-2.png" },
  { "patient,label\np1,a\np2,b\n", "path: d", "set data.group" },
  { "patient,label\np1,a\np2,b\np1,b\n", "path: d, group: 'p\\d'", "'p1' in lines 2 and 4" },
  { "file,group,label\np1-1,p1,a\np2-1,,b\np2-2,p2,b\n", "path: d", "no 'group' for these" },
  { "file,label\n1.png,a\n", "path: twins", "line 2: x/1.png and y/1.png" },
  { "file,diagnosis\np1-1,a\n", "path: d", "set data.label" },
  { "id,sample,label\n1,2,b\n2,1,a\n", "path: counted",
    "'b' by its column 'id', but 'a' by 'sample'" },
  { "id,patient,label\n1,2,b\n2,3,a\n", "path: t.csv, group: patient", "by its column 'patient'" },
  /* These numbers are neither those of the rows nor the samples' identifiers. */
  { "patient,label\n1,a\n2,b\n", "path: t.csv", "set data.group" },
  { "patient,label\n1,a\n2,b\n", "path: t.csv, id: number", "set data.group" },
};

static char *
prepare (const Case *with)
{
  static const char *const images[] = { "d/x/p1-1.png",  "d/x/p2-1.png",  "d/y/p2-2.png",
                                        "twins/x/1.png", "twins/y/1.png", "counted/1.png",
                                        "counted/2.png" };

  for (size_t i = 0; i < G_N_ELEMENTS (images); i++)
    write_grey_png (images[i], 1, 1, (guint8[]){ i });
  write_text ("t.csv", "number,code,patient,x\n1,u,2,0.5\n2,v,1,1.5\n");
  write_text ("sheet.csv", with->sheet);
  return g_strconcat ("labels: sheet.csv, ", with->settings, NULL);
}

START_TEST (samples_get_their_labels)
{
  g_autofree char *settings = prepare (&joins[_i]);
  const MtDataset *data = open_data (settings);

  assert_samples (data, joins[_i].outcome);
  if (joins[_i].note)
    assert_noted (data, joins[_i].note);
  if (data->table)
    ck_assert_float_eq (data->table->row[data->n_samples - 1][data->form.cols - 1], 1.5f);
}
END_TEST

START_TEST (a_doubtful_join_is_refused)
{
  g_autofree char *settings = prepare (&faults[_i]);

  assert_data_refused (settings, faults[_i].outcome);
}
END_TEST

START_TEST (an_outside_test_set_may_bring_its_own)
{
  g_free (prepare (&(Case){ "code,label\nu,a\nv,b\n", "" }));
  write_text ("test.csv", "code,label,x\nw,b,1.25\nz,a,0.25\n");
  write_text ("p.yaml", "data: {path: t.csv, id: code, labels: sheet.csv, ignore: [number]}\n"
                        "pipeline: [knn: {k: 1}]\nevaluate: {test: test.csv}");
  microtome (0, "run p.yaml");
  assert_column ("results/predictions.csv", "label", "b|a");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("labels");
  TCase *tcase = test_case (suite, "labels");

  tcase_add_loop_test (tcase, samples_get_their_labels, 0, G_N_ELEMENTS (joins));
  tcase_add_loop_test (tcase, a_doubtful_join_is_refused, 0, G_N_ELEMENTS (faults));
  tcase_add_test (tcase, an_outside_test_set_may_bring_its_own);
  return suite;
}
