#include "data/number.h"
#include <math.h>
#include <string.h>

#define MINUS_SIGN "\xe2\x88\x92"

/* Those that a double holds exactly. */
static const double powers_of_ten[] = { 1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

static inline gboolean
is_digit (char c)
{
  return (unsigned) (c - '0') < 10;
}

static inline size_t
read_digits (const char **at, guint64 *number)
{
  const char *start = *at, *c = start;
  guint64 sum = *number;

  for (; is_digit (*c); c++)
    sum = sum * 10 + (*c - '0');
  *number = sum;
  *at = c;
  return c - start;
}

static int
read_exponent (const char **at)
{
  const char *c = *at;
  int size = 0;

  if ((*c | 0x20) != 'e')
    return 0;
  c += 1 + (c[1] == '-' || c[1] == '+');
  if (!is_digit (*c))
    return 0;

  int sign = c[-1] == '-' ? -1 : 1;

  for (; is_digit (*c); c++)
    size = MIN (size * 10 + (*c - '0'), 9999);
  *at = c;
  return sign * size;
}

static MtCellKind
classify_text (const char *cell)
{
  static const char *const missing[] = { "",     "na",   "n/a", "#n/a",    "nan",
                                         "null", "none", "inf", "infinity" };
  static GRegex *dressed;
  size_t length = strlen (cell);

  while (length && cell[length - 1] == ' ')
    length--;
  for (size_t i = 0; i < G_N_ELEMENTS (missing); i++)
    if (strlen (missing[i]) == length && g_ascii_strncasecmp (cell, missing[i], length) == 0)
      return MT_CELL_MISSING;
  if (!is_digit (*cell) && *cell != '(')
    return MT_CELL_TEXT;
  if (g_once_init_enter (&dressed))
    g_once_init_leave (&dressed, g_regex_new ("^(\\d{1,3}([.,'’\\h]\\d{3})+([.,]\\d+)?|"
                                              "\\d+([.,]\\d+)?\\h?%|"
                                              "\\(\\d+[.,]\\d+\\)|\\d+[.,]\\d+-)$",
                                              0, 0, NULL));
  return g_regex_match (dressed, cell, 0, NULL) ? MT_CELL_DRESSED : MT_CELL_TEXT;
}

static double
convert_slowly (const char *digits)
{
  g_autofree char *copy = g_strdelimit (g_strdup (digits), ",", '.');

  return g_ascii_strtod (copy, NULL);
}

MtCellKind
mt_cell_parse (const char *cell, float *value)
{
  while (*cell == ' ')
    cell++;

  gboolean typeset = *cell == MINUS_SIGN[0] && g_str_has_prefix (cell, MINUS_SIGN);
  gboolean negative = *cell == '-' || typeset;
  const char *start = cell + (typeset ? strlen (MINUS_SIGN) : negative || *cell == '+');
  const char *at = start;
  guint64 digits = 0;
  size_t whole = read_digits (&at, &digits), decimals = 0;
  char mark = *at == '.' || *at == ',' ? *at++ : '\0';

  if (mark)
    decimals = read_digits (&at, &digits);

  const char *end = at;
  gint64 exponent = read_exponent (&at) - (gint64) decimals;
  gboolean unsure = at == end && decimals == 3 && whole >= 1 && whole <= 3 && *start != '0';

  while (*at == ' ')
    at++;
  *value = NAN;
  if (*at || whole + decimals == 0)
    return *cell && !*start ? MT_CELL_TEXT : classify_text (start);

  /* One operation on exact operands (Clinger 1990). Past 15 digits the conversion to double rounds
   * too, but 29 bits below what a float keeps. */
  double size = whole + decimals > 19 || ABS (exponent) > 22 ? convert_slowly (start)
                : exponent < 0 ? (double) digits / powers_of_ten[-exponent]
                               : (double) digits * powers_of_ten[exponent];

  if (isinf ((float) size))
    return MT_CELL_HUGE;
  *value = (float) (negative ? -size : size) + 0.0F; /* one zero, for the digest */
  if (!mark)
    return whole > 3 ? MT_CELL_LONG : MT_CELL_PLAIN;
  if (mark == '.')
    return unsure ? MT_CELL_POINT_UNSURE : MT_CELL_POINT;
  return unsure ? MT_CELL_COMMA_UNSURE : MT_CELL_COMMA;
}
