/* ThreadSanitizer cannot see GLib's locks, which are bare futexes. Preloaded, this tells it of
 * them. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* The tests also start programs without the sanitizer. */
#pragma weak __tsan_acquire
#pragma weak __tsan_release

#define REAL(name) ((__typeof__ (&(name))) dlsym (RTLD_NEXT, #name))

static void
acquire (volatile void *lock)
{
  if (__tsan_acquire)
    __tsan_acquire ((void *) lock);
}

static void
release (volatile void *lock)
{
  if (__tsan_release)
    __tsan_release ((void *) lock);
}

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  acquire (mutex);
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean first = REAL (g_once_init_enter) (location);

  acquire (location);
  return first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  release (location);
  REAL (g_once_init_leave) (location, result);
}
