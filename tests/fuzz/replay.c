/* Replays a target's seeds. Those named bad-* must be refused, and the others accepted. */
#include "fuzz/target.h"
#include "support/support.h"

static void
replay (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL), *bytes = NULL;
  g_autoptr (GError) error = NULL;
  size_t size = 0;

  ck_assert (g_file_get_contents (path, &bytes, &size, NULL));

  gboolean accepted = fuzz_try (bytes, size, &error);

  ck_assert_msg (accepted != g_str_has_prefix (name, "bad-"), "%s: %s", name,
                 accepted ? "accepted" : error->message);
}

START_TEST (seeds_are_accepted_or_refused_as_named)
{
  g_autofree char *folder = g_build_filename (SOURCE_DIR, "tests/fuzz/seeds", fuzz_name, NULL);
  g_autoptr (GDir) seeds = g_dir_open (folder, 0, NULL);
  size_t count = 0;

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
  for (const char *name; (name = g_dir_read_name (seeds)); count++)
    replay (folder, name);
  ck_assert_uint_gt (count, 0);
}
END_TEST

Suite *
test_suite (void)
{
  Suite *suite = suite_create (fuzz_name);

  tcase_add_test (test_case (suite, "seeds"), seeds_are_accepted_or_refused_as_named);
  return suite;
}
