#include "plugin/state.h"
#include "base/memory.h"
#include <string.h>

typedef struct {
  MtArray array;
  GBytes *owner;
  char name[];
} Entry;

struct MtState {
  GPtrArray *entries;
};

static void
free_entry (void *data)
{
  Entry *entry = data;

  g_bytes_unref (entry->owner);
  g_free (entry);
}

MtState *
mt_state_new (void)
{
  MtState *state = g_atomic_rc_box_new (MtState);

  state->entries = g_ptr_array_new_with_free_func (free_entry);
  return state;
}

MtState *
mt_state_ref (MtState *state)
{
  return g_atomic_rc_box_acquire (state);
}

static void
clear (void *state)
{
  g_ptr_array_unref (((MtState *) state)->entries);
}

void
mt_state_unref (MtState *state)
{
  if (state)
    g_atomic_rc_box_release_full (state, clear);
}

size_t
mt_state_length (const MtState *state)
{
  return state->entries->len;
}

const MtArray *
mt_state_at (const MtState *state, size_t i)
{
  return &((const Entry *) g_ptr_array_index (state->entries, i))->array;
}

const MtArray *
mt_state_get (const MtState *state, const char *name)
{
  for (size_t i = 0; i < mt_state_length (state); i++)
    if (g_str_equal (mt_state_at (state, i)->name, name))
      return mt_state_at (state, i);
  return NULL;
}

const MtArray *
mt_state_expect (const MtState *state, const char *name, MtType type, size_t rows, size_t cols,
                 GError **error)
{
  const MtArray *array = mt_state_get (state, name);

  if (array && array->type == type && (rows ? array->rows == rows : array->rows > 0) &&
      (cols ? array->cols == cols : array->cols > 0))
    return array;
  mt_refuse (error && *error ? NULL : error, "its stored array '%s' is %s; train the model again",
             name, array ? "of the wrong type or shape" : "missing");
  return NULL;
}

const MtArray *
mt_state_expect_indices (const MtState *state, const char *name, size_t rows, size_t cols,
                         size_t bound, GError **error)
{
  const MtArray *array = mt_state_expect (state, name, MT_INT32, rows, cols, error);

  for (size_t i = 0; array && i < array->rows * array->cols; i++)
    if (((const guint32 *) array->data)[i] >= bound) {
      mt_refuse (error && *error ? NULL : error,
                 "its stored array '%s' points out of range; train the model again", name);
      return NULL;
    }
  return array;
}

size_t
mt_array_bytes (const MtArray *array)
{
  return mt_bytes (array->rows, mt_bytes (array->cols, array->type == MT_DOUBLE ? 8 : 4, 0), 0);
}

void
mt_state_borrow (MtState *state, const MtArray *array, GBytes *owner)
{
  Entry *entry = g_malloc (sizeof *entry + strlen (array->name) + 1);

  entry->array = *array;
  entry->owner = g_bytes_ref (owner);
  g_stpcpy (entry->name, array->name);
  entry->array.name = entry->name;
  g_ptr_array_add (state->entries, entry);
}

void *
mt_state_add (MtState *state, const char *name, MtType type, size_t rows, size_t cols)
{
  MtArray array = { name, type, rows, cols };
  void *data = mt_alloc0 (1, mt_array_bytes (&array));
  g_autoptr (GBytes) owner = g_bytes_new_take (data, mt_array_bytes (&array));

  array.data = data;
  mt_state_borrow (state, &array, owner);
  return data;
}

/* The number of texts, then each with its NUL. */
void
mt_state_add_texts (MtState *state, const char *name, const char *const *texts)
{
  size_t bytes = 0;
  gint32 count = 0;

  for (; texts[count]; count++)
    bytes += strlen (texts[count]) + 1;

  gint32 *words = mt_state_add (state, name, MT_INT32, 1, 2 + bytes / sizeof *words);
  char *end = (char *) (words + 1);
  words[0] = count;
  for (gint32 i = 0; i < count; i++)
    end = g_stpcpy (end, texts[i]) + 1;
}

GStrv
mt_state_get_texts (const MtState *state, const char *name)
{
  const MtArray *array = mt_state_get (state, name);
  if (!array || !mt_array_bytes (array))
    return NULL;

  const gint32 *words = array->data;
  const char *text = (const char *) (words + 1), *end = (char *) words + mt_array_bytes (array);
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
  for (gint32 i = 0; i < words[0]; i++, text += strlen (text) + 1) {
    if (!memchr (text, '\0', end - text))
      return NULL;
    g_strv_builder_add (texts, text);
  }
  return g_strv_builder_end (texts);
}

MtMatrix *
mt_state_get_matrix (const MtState *state, const char *name)
{
  const MtArray *array = mt_state_get (state, name);

  return array && array->type == MT_FLOAT ? mt_matrix_wrap (array->data, array->rows, array->cols)
                                          : NULL;
}
