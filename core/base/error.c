#include <microtome/base.h>

GQuark
mt_error_quark (void)
{
  return g_quark_from_static_string ("microtome-error");
}

gboolean
mt_refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (MT_ERROR, MT_ERROR_INPUT, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
mt_fail (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (MT_ERROR, MT_ERROR_FAILED, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
mt_first_error (GError **errors, size_t count, GError **error)
{
  gboolean succeeded = TRUE;

  for (size_t i = 0; i < count; i++)
    if (errors[i]) {
      g_propagate_error (succeeded ? error : NULL, g_steal_pointer (&errors[i]));
      succeeded = FALSE;
    }
  return succeeded;
}
