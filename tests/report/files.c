/* The result files: what they hold, that names stay text, and that nothing of the user's is lost.
 */
#include "report/study.h"
#include "support/command.h"
#include <glib/gstdio.h>

static const char *const odd_names[] = { "<b>&amp;", "=1+1", "a_b% $(x)" };

static void
assert_well_formed (const char *path)
{
  static const GMarkupParser parser = { NULL };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, NULL, NULL);
  g_autofree char *text = read_text (path);
  g_autoptr (GError) error = NULL;

  if (g_markup_parse_context_parse (context, text, -1, &error))
    g_markup_parse_context_end_parse (context, &error);
  assert_no_error (error);
  ck_assert_msg (!g_regex_match_simple ("[\" ,ML-](nan|inf)\\b", text, 0, 0), "%s has NaN", path);
}

static size_t
count_sound_figures (void)
{
  g_autoptr (GDir) folder = g_dir_open ("out/figures", 0, NULL);
  size_t count = 0;

  for (const char *name; (name = g_dir_read_name (folder)); count++) {
    g_autofree char *path = g_build_filename ("out/figures", name, NULL);

    assert_well_formed (path);
  }
  return count;
}

static void
assert_file_has (const char *path, const char *part)
{
  g_autofree char *text = read_text (path);

  assert_contains (text, part);
}

static const struct {
  StudyPlan plan;
  size_t figures;
} shapes[] = {
  { { 60, 2, 1, 0, "split: [70, 30]" }, 3 + 3 },
  { { 90, 3, 2, 3, "repeats: 2, unit: group, baseline: v2", odd_names }, 4 + 2 * 3 },
  { { 540, 26, 100, 0, "metric: auc" }, 4 + 20 * 3 },
};

START_TEST (every_figure_is_sound_svg)
{
  g_autoptr (Study) study = study_new (&shapes[_i].plan);
  g_autofree char *printed = study_report (study, "out"), *page = read_text ("out/report.html");

  ck_assert_uint_eq (count_sound_figures (), shapes[_i].figures);
  ck_assert (!g_regex_match_simple ("<script|<link|(src|href)=\"(?!#|data:)", page, 0, 0));
  assert_contains (printed, "Report: out/report.html");
}
END_TEST

/* Lists what a reader would stumble on: sideways scrolling, dead links, and labels that are cut off
 * or that overlap. */
static const char inspection[] =
    "<script>const faults = [], all = s => [...document.querySelectorAll(s)];"
    "all('details').forEach(d => d.open = true);"
    "if (document.documentElement.scrollWidth > innerWidth) faults.push('too wide');"
    "for (const a of all('a')) if (!document.querySelector(a.hash)) faults.push(a.hash);"
    "for (const svg of all('svg')) {"
    "  const frame = svg.getBoundingClientRect(), seen = [];"
    "  for (const t of svg.querySelectorAll('text')) {"
    "    const r = t.getBoundingClientRect();"
    "    if (r.left < frame.left - 1 || r.right > frame.right + 1 || r.bottom > frame.bottom + 1)"
    "      faults.push('cut: ' + t.textContent);"
    "    if (t.hasAttribute('transform')) continue;"
    "    if (seen.some(o => r.left < o.right && o.left < r.right && Math.abs(r.top - o.top) < 8))"
    "      faults.push('overlap: ' + t.textContent);"
    "    seen.push(r);"
    "  }"
    "}"
    "document.documentElement.textContent = `${all('svg').length} figures, faults: [${faults}]`;"
    "</script>";

START_TEST (chromium_lays_the_report_out_cleanly)
{
  g_autoptr (Study) study = study_new (&shapes[_i].plan);
  g_autofree char *printed = study_report (study, "out"), *page = read_text ("out/report.html");
  g_autofree char *inspected = g_strconcat (page, inspection, NULL), *shown = NULL, *log = NULL;
  g_autofree char *expected = g_strdup_printf (">%zu figures, faults: []", shapes[_i].figures);

  write_text ("inspected.html", inspected);
  ck_assert (g_spawn_command_line_sync (
      "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--user-data-dir=profile --window-size=1100,900 --dump-dom inspected.html",
      &shown, &log, NULL, NULL));
  assert_contains (shown, expected);
}
END_TEST

START_TEST (names_stay_text)
{
  g_autoptr (Study) study = study_new (
      &(StudyPlan){ 90, 3, .class_names = odd_names,
                    .yaml = "data: {path: table.csv}\n"
                            "pipeline: [compare: {'<i>_%': knn, '@sum': {knn: {k: 1}}}]" });
  g_autofree char *printed = study_report (study, "out"), *page = read_text ("out/report.html");

  assert_contains (printed, "<i>_%");
  assert_contains (page, "&lt;b&gt;&amp;amp;");
  ck_assert (!strstr (page, "<i>") && !strstr (page, "<b>&"));
  assert_file_has ("out/summary.tex", "\\textless{}i\\textgreater{}\\_\\%");
  assert_file_has ("out/summary.csv", "\n'@sum,");
  assert_file_has ("out/predictions.csv", ",'=1+1,");
}
END_TEST

START_TEST (the_summary_follows_from_the_predictions)
{
  write_table ("t.csv", (TableShape){ 80, 3, 1.5, 4, 1 });
  write_text ("p.yaml", "pipeline: [svm: {cost: {tune: [0.1, 1]}}]\nevaluate: {repeats: 2}");
  microtome (0, "run p.yaml t.csv --out out");
  for (int by_group = FALSE; by_group <= TRUE; by_group++) {
    const char *path = by_group ? "out/groups.csv" : "out/predictions.csv";
    g_auto (GStrv) labels = csv_column (path, "label"), predicted = csv_column (path, "predicted");
    g_auto (GStrv) of_a = csv_column (path, "p_a");
    double right = 0, count = g_strv_length (labels);

    ck_assert_double_eq (count, by_group ? 40 : 160);
    for (size_t i = 0; labels[i]; i++) {
      right += g_str_equal (labels[i], predicted[i]);
      ck_assert_str_eq (predicted[i], g_ascii_strtod (of_a[i], NULL) >= 0.5 ? "a" : "b");
    }
    ck_assert_double_eq_tol (
        csv_number ("out/summary.csv", by_group ? "group_accuracy" : "accuracy", 0), right / count,
        1e-8);
  }
  assert_file_has ("out/report.html", "cost tuned among 0.1 and 1");
  assert_file_has ("out/report.html", "<td>svm.cost</td>");
}
END_TEST

START_TEST (images_and_learned_filters_are_shown)
{
  write_stripes ("images", 8, 32);
  g_rename ("images/across", "images/mixed");
  g_autoptr (GDir) down = g_dir_open ("images/down", 0, NULL);
  g_autofree char *stray = g_build_filename ("images/down", g_dir_read_name (down), NULL);

  g_rename (stray, "images/mixed/stray.png");
  write_text ("p.yaml", "pipeline: [dbn: {patches: 2000, epochs: 2, units: 8}, fisher: {modes: 2}, "
                        "compare: [ddr, lda], svm]");
  microtome (0, "run p.yaml images --out out");
  assert_file_has ("out/report.html", "<img alt=\"\" src=\"data:image/png;base64,iVBOR");
  assert_file_has ("out/report.html", "<div>mixed/stray.png</div>");
  assert_well_formed ("out/figures/filters-1.svg");
  assert_well_formed ("out/figures/space-1.svg");
}
END_TEST

START_TEST (only_earlier_results_are_replaced)
{
  write_table ("t.csv", (TableShape){ 40, 3, 2, 2, 1 });
  write_text ("p.yaml", "pipeline: [compare: [svm, knn]]");
  write_text ("out/figures/mine.svg", "mine");
  microtome (0, "run p.yaml t.csv --out out");
  ck_assert (g_file_test ("out/figures/roc-2.svg", G_FILE_TEST_EXISTS));

  write_text ("p.yaml", "pipeline: [svm]");
  microtome (0, "run p.yaml t.csv --out out");
  ck_assert (!g_file_test ("out/figures/roc-2.svg", G_FILE_TEST_EXISTS));
  assert_file_has ("out/figures/mine.svg", "mine");

  write_text ("out/summary.csv", "edited");
  assert_contains (microtome (2, "run p.yaml t.csv --out out"), "summary.csv is in the way");
  assert_file_has ("out/summary.csv", "edited");
}
END_TEST

START_TEST (variants_are_ranked_across_data_sets)
{
  static const char *const folders[] = { "one", "two", "three", NULL };

  for (size_t i = 0; folders[i]; i++) {
    g_autoptr (Study) study = study_new (&(StudyPlan){ 200 + i, 2, 2 });

    study_predict (study, 0, i ? 3 : 0, i);
    g_free (study_report (study, folders[i]));
  }
  g_autofree char *printed = compare_folders (folders, NULL);

  ck_assert_msg (g_regex_match_simple ("v1 .* 1\\.33\\b.*\n.*v2 .* 1\\.67\\b", printed, 0, 0), "%s",
                 printed);
  assert_contains (printed, "Friedman");
  assert_contains (microtome (2, "compare one absent"), "absent");
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("files");
  TCase *tcase = test_case (suite, "files");
  g_autofree char *browser = g_find_program_in_path ("chromium");

  tcase_add_loop_test (tcase, every_figure_is_sound_svg, 0, G_N_ELEMENTS (shapes));
  if (browser)
    tcase_add_loop_test (tcase, chromium_lays_the_report_out_cleanly, 0, G_N_ELEMENTS (shapes));
  tcase_add_test (tcase, names_stay_text);
  tcase_add_test (tcase, the_summary_follows_from_the_predictions);
  tcase_add_test (tcase, images_and_learned_filters_are_shown);
  tcase_add_test (tcase, only_earlier_results_are_replaced);
  tcase_add_test (tcase, variants_are_ranked_across_data_sets);
  return suite;
}
