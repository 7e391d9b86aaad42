#include "reducers/constraints.h"
#include "reducers/reference.h"
#include <math.h>

enum { ROWS = 30, COLS = 70, CLASSES = 3, DIMS = 9, EPOCHS = 4 };

#define SCORER "svm: {kernel: linear, cost: 0.1}"

/* Of unit length, as Fisher vectors are. */
static MtMatrix *
unit_rows (guint64 seed)
{
  MtMatrix *x = clusters (ROWS, COLS, CLASSES, 3, seed);
  const float zero[COLS] = { 0 };

  for (size_t i = 0; i < ROWS; i++) {
    double length = sqrt (squared_distance (x->row[i], zero, COLS));

    for (size_t j = 0; j < COLS; j++)
      x->row[i][j] /= length;
  }
  return x;
}

/* The class's @q nearest other rows, and the weights c that minimise |f - R c|^2 + 0.01 |v . c|^2
 * with sum 1, from that problem's Lagrange conditions. */
static void
plain_llc (const MtMatrix *x, size_t row, size_t class, size_t q, MtTerm *terms)
{
  size_t width = q + 2;
  g_autofree double *system = g_new0 (double, (q + 1) * width);
  double distances[ROWS];

  for (size_t j = 0; j < ROWS; j++)
    distances[j] =
        j == row || j % CLASSES != class ? INFINITY
                                         : squared_distance (x->row[row], x->row[j], COLS);
  for (size_t a = 0; a < q; a++) {
    size_t nearest = 0;

    for (size_t j = 0; j < ROWS; j++)
      nearest = distances[j] < distances[nearest] ? j : nearest;
    terms[a].row = nearest;
    system[a * width + a] = 0.01 * distances[nearest];
    distances[nearest] = INFINITY;
  }
  for (size_t a = 0; a < q; a++) {
    for (size_t j = 0; j < COLS; j++) {
      for (size_t b = 0; b < q; b++)
        system[a * width + b] += (double) x->row[terms[a].row][j] * x->row[terms[b].row][j];
      system[a * width + q + 1] += (double) x->row[terms[a].row][j] * x->row[row][j];
    }
    system[a * width + q] = system[q * width + a] = 1;
  }
  system[q * width + q + 1] = 1;
  solve (system, q + 1);
  for (size_t a = 0; a < q; a++)
    terms[a].weight = system[a * width + q + 1];
}

START_TEST (llc_solves_its_least_squares_problem)
{
  g_autoptr (MtMatrix) x = unit_rows (1);
  g_autoptr (MtMatrix) gram = mt_matrix_new (ROWS, ROWS);
  g_autofree guint32 *labels = cyclic_labels (ROWS, CLASSES);
  const int neighbours[] = { 5, 1, 3, ROWS };

  for (size_t i = 0; i < ROWS; i++)
    for (size_t j = 0; j < ROWS; j++)
      gram->row[i][j] = cosine (x->row[i], x->row[j], COLS);

  MtConstraints codes =
      mt_representation_constraints (gram, labels, CLASSES, &(MtList){ 4, .ints = neighbours });

  ck_assert_uint_eq (codes.count, ROWS * CLASSES * 4);
  for (size_t n = 0; n < codes.count; n++) {
    size_t row = n / 4 / CLASSES, class = n / 4 % CLASSES;
    size_t q = MIN (neighbours[n % 4], ROWS / CLASSES - (labels[row] == class));
    MtTerm expected[ROWS];

    plain_llc (x, row, class, q, expected);
    ck_assert_uint_eq (codes.items[n].n_terms, q);
    for (size_t a = 0; a < q; a++) {
      ck_assert_uint_eq (codes.items[n].terms[a].row, expected[a].row);
      ck_assert_float_eq_tol (codes.items[n].terms[a].weight, expected[a].weight, 1e-5);
    }
  }
  mt_constraints_clear (&codes);
}

/* The paper's algorithm to the letter, on whole vectors. */

typedef struct {
  double u[COLS];
  int theta;
} Difference;

typedef struct {
  const char *parameters;
  gboolean pairs, all_pairs, whiten;
  size_t q[3];
  double gamma, alpha;
} Variant;

static const Variant variants[] = {
  { "", TRUE, FALSE, TRUE, { 3, 5 }, 0.25, 1 },
  { "constraints: similarity", TRUE, FALSE, TRUE, { 0 }, 0.25, 1 },
  { "constraints: representation", FALSE, FALSE, TRUE, { 3, 5 }, 0.25, 1 },
  { "constraints: all-pairs", FALSE, TRUE, TRUE, { 0 }, 0.25, 1 },
  { "neighbours: 3", TRUE, FALSE, TRUE, { 3 }, 0.25, 1 },
  { "whiten: false, rate: 0.1, threshold_rate: 0.3", TRUE, FALSE, FALSE, { 3, 5 }, 0.1, 0.3 },
};

static void
add_difference (GArray *list, const MtMatrix *x, size_t row, const MtTerm *terms, size_t count)
{
  Difference difference = { .theta = row % CLASSES == terms[0].row % CLASSES ? 1 : -1 };

  for (size_t j = 0; j < COLS; j++) {
    difference.u[j] = x->row[row][j];
    for (size_t a = 0; a < count; a++)
      difference.u[j] -= (double) terms[a].weight * x->row[terms[a].row][j];
  }
  g_array_append_val (list, difference);
}

/* The 80th percentile of a class's ten rows lies between the eighth and the ninth. */
static gboolean
is_hard (const MtMatrix *scores, size_t row)
{
  size_t class = row % CLASSES, lower = 0;

  for (size_t j = class; j < ROWS; j += CLASSES)
    lower += scores->row[j][class] < scores->row[row][class];
  return lower < 8;
}

static void
list_differences (const Variant *variant, const MtMatrix *x, GArray *pairs, GArray *codes)
{
  g_autoptr (MtMatrix) scores = reduce (SCORER, x, CLASSES, x);
  MtTerm terms[ROWS];

  for (size_t i = 0; i < ROWS; i++) {
    for (size_t j = 0; j < ROWS; j++) {
      gboolean suits = i % CLASSES == j % CLASSES ? !is_hard (scores, j) : is_hard (scores, j);

      if ((variant->pairs && is_hard (scores, i) && suits) || (variant->all_pairs && i < j))
        add_difference (pairs, x, i, &(MtTerm){ j, 1 }, 1);
    }
    for (size_t class = 0; class < CLASSES; class ++)
      for (const size_t *q = variant->q; *q; q++) {
        plain_llc (x, i, class, *q, terms);
        add_difference (codes, x, i, terms, *q);
      }
  }
}

typedef struct {
  double w[DIMS][COLS], b;
} Model;

static double
project (const Model *model, const double *u, double *z)
{
  double square = 0;

  for (size_t k = 0; k < DIMS; k++) {
    z[k] = 0;
    for (size_t j = 0; j < COLS; j++)
      z[k] += model->w[k][j] * u[j];
    square += z[k] * z[k];
  }
  return square;
}

static Model
first_model (const Variant *variant, const MtMatrix *x, GArray *const lists[2])
{
  g_autoptr (MtNode) pca = fit_node ("pca", training_of (MT_VECTORS, x, NULL));
  g_autoptr (MtMatrix) scores = apply_node (pca, x);
  const float *axes = mt_state_get (pca->state, "axes")->data;
  double sums[2] = { 0 }, counts[2] = { 0 }, z[DIMS];
  Model model;

  for (size_t k = 0; k < DIMS; k++) {
    double deviation = sqrt (column_covariance (scores, k, k) * ROWS / (ROWS - 1));

    for (size_t j = 0; j < COLS; j++)
      model.w[k][j] = axes[k * COLS + j] / (variant->whiten ? deviation : 1);
  }
  for (size_t list = 0; list < 2; list++)
    for (size_t n = 0; n < lists[list]->len; n++) {
      const Difference *difference = &g_array_index (lists[list], Difference, n);

      sums[difference->theta > 0] += project (&model, difference->u, z);
      counts[difference->theta > 0]++;
    }
  model.b = (sums[0] / counts[0] + sums[1] / counts[1]) / 2;
  return model;
}

static size_t
visit (const Variant *variant, Model *model, const GArray *list, MtRandom *random)
{
  g_autofree guint32 *order = mt_random_permutation (random, list->len);
  size_t updates = 0;
  double z[DIMS];

  for (size_t n = 0; n < list->len; n++) {
    const Difference *difference = &g_array_index (list, Difference, order[n]);

    if (difference->theta * (model->b - project (model, difference->u, z)) > 1)
      continue;
    for (size_t k = 0; k < DIMS; k++)
      for (size_t j = 0; j < COLS; j++)
        model->w[k][j] -= variant->gamma * difference->theta * z[k] * difference->u[j];
    model->b += variant->alpha * difference->theta;
    updates++;
  }
  return updates;
}

static Model
literal_ddr (const Variant *variant, const MtMatrix *x)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Difference));
  g_autoptr (GArray) codes = g_array_new (FALSE, FALSE, sizeof (Difference));
  MtRandom random = mt_random_stream (1, 0);
  size_t updates = 0;

  list_differences (variant, x, pairs, codes);

  Model model = first_model (variant, x, (GArray *[]){ pairs, codes });

  for (int epoch = 0; epoch < EPOCHS; epoch++) {
    updates += visit (variant, &model, pairs, &random);
    updates += visit (variant, &model, codes, &random);
  }
  ck_assert_uint_gt (updates, 20);
  return model;
}

/* The node turns its output, so distances are what must agree. */
START_TEST (matches_the_papers_updates_in_full_dimension)
{
  g_autoptr (MtMatrix) x = unit_rows (1);
  g_autoptr (MtMatrix) probe = unit_rows (2);
  g_autofree char *step = g_strdup_printf ("ddr: {dims: %d, epochs: %d, classifier: {%s}, %s}",
                                           DIMS, EPOCHS, SCORER, variants[_i].parameters);
  Model model = literal_ddr (&variants[_i], x);

  for (MtCpuLevel level = MT_CPU_BASE; level <= MT_CPU_VNNI && mt_cpu_limit (level); level++) {
    g_autoptr (MtMatrix) out = reduce (step, x, CLASSES, probe);

    for (size_t i = 1; i < ROWS; i++) {
      double u[COLS], z[DIMS];

      for (size_t j = 0; j < COLS; j++)
        u[j] = (double) probe->row[i][j] - probe->row[i - 1][j];
      ck_assert_double_eq_tol (
          squared_distance (out->row[i], out->row[i - 1], DIMS) / project (&model, u, z), 1, 1e-3);
    }
  }
}

START_TEST (output_columns_are_principal_axes)
{
  g_autoptr (MtMatrix) x = unit_rows (1);
  g_autoptr (MtMatrix) out = reduce ("ddr", x, CLASSES, x);

  for (size_t a = 1; a < out->cols; a++) {
    ck_assert_double_lt (column_covariance (out, a, a), column_covariance (out, a - 1, a - 1));
    for (size_t b = 0; b < a; b++)
      ck_assert_double_eq_tol (column_covariance (out, a, b), 0, 1e-4);
  }
}

/* Eight columns that say nothing of the class vary more than the three that do. */
static MtMatrix *
hidden_signal (size_t rows, guint64 seed)
{
  MtMatrix *x = clusters (rows, 40, CLASSES, 5, seed);

  for (size_t i = 0; i < rows; i++)
    for (size_t j = CLASSES; j < CLASSES + 8; j++)
      x->row[i][j] *= 6;
  return x;
}

static double
accuracy_after (const char *step, size_t rows)
{
  g_autoptr (MtMatrix) x = hidden_signal (rows, 1);
  g_autoptr (MtMatrix) probe = hidden_signal (300, 2);
  g_autoptr (MtMatrix) known = reduce (step, x, CLASSES, x);
  g_autoptr (MtMatrix) unknown = reduce (step, x, CLASSES, probe);

  return centroid_accuracy (known, unknown, CLASSES);
}

/* The larger size is more than an epoch takes. */
START_TEST (beats_pca_where_nuisance_hides_the_classes)
{
  size_t rows = _i ? 900 : 120;

  ck_assert_double_lt (accuracy_after ("pca: {dims: 4}", rows), 0.6);
  ck_assert_double_gt (accuracy_after ("ddr: {dims: 4, epochs: 10}", rows), 0.9);
}

/* No projection can meet the constraints of labels that mean nothing. */
START_TEST (stays_finite_and_spread_on_noise)
{
  const char *const steps[] = { "ddr: {epochs: 300}",
                                "ddr: {rate: 100, threshold_rate: 100}",
                                "ddr: {whiten: false, constraints: all-pairs}",
                                "ddr: {percentile: 100}",
                                "ddr: {percentile: 0}",
                                "ddr: {percentile: 10, constraints: similarity}" };

  for (size_t cols = 1; cols < 30; cols *= 3) {
    g_autoptr (MtMatrix) x = random_matrix (60, cols, cols);
    g_autoptr (MtMatrix) out = reduce (steps[_i], x, 2, x);

    ck_assert_double_lt (column_covariance (out, 0, 0), 1e12);
    ck_assert_double_gt (column_covariance (out, 0, 0), 1e-6);
  }
}

START_TEST (auto_dims_follow_the_paper)
{
  /* Three quarters of its data sets, of 58, 32 and 374 images; then the bound. */
  const size_t sizes[][2] = { { 43, 29 }, { 44, 29 }, { 24, 16 }, { 280, 93 }, { 10200, 128 } };
  g_autoptr (MtMatrix) x = unit_rows (1);
  g_autofree guint32 *labels = cyclic_labels (ROWS, CLASSES);
  g_autoptr (MtNode) node = fit_node ("ddr", training_of (MT_VECTORS, x, labels));

  for (size_t i = 0; i < G_N_ELEMENTS (sizes); i++) {
    size_t cols = 0;

    ck_assert (mt_node_class (node)->check (node->params, &(MtShape){ MT_VECTORS, 8192, NULL, 3 },
                                            sizes[i][0], &cols, NULL));
    ck_assert_uint_eq (cols, sizes[i][1]);
  }
}

START_TEST (too_many_dims_are_refused_with_the_limit)
{
  g_autoptr (MtMatrix) x = unit_rows (1);
  g_autoptr (GError) error = fit_error ("ddr: {dims: 30}", x, CLASSES);

  assert_refused (error, "at most 29");
}

Suite *
test_suite (void)
{
  Suite *suite = suite_create ("ddr");
  TCase *tests = test_case (suite, "ddr");

  tcase_add_test (tests, llc_solves_its_least_squares_problem);
  tcase_add_loop_test (tests, matches_the_papers_updates_in_full_dimension, 0,
                       G_N_ELEMENTS (variants));
  tcase_add_test (tests, output_columns_are_principal_axes);
  tcase_add_loop_test (tests, beats_pca_where_nuisance_hides_the_classes, 0, 2);
  tcase_add_loop_test (tests, stays_finite_and_spread_on_noise, 0, 6);
  tcase_add_test (tests, auto_dims_follow_the_paper);
  tcase_add_test (tests, too_many_dims_are_refused_with_the_limit);
  return suite;
}
