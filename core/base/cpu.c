#include "base/cpu.h"
#include "base/text.h"

static const char *const names[] = { "base", "avx2", "avx512", "vnni", NULL };
static MtCpuLevel supported, current;

__attribute__ ((constructor)) static void
detect (void)
{
#ifdef MT_X86_KERNELS
#define HAS(feature) __builtin_cpu_supports (feature)
  __builtin_cpu_init ();
  gboolean avx2 = HAS ("avx2") && HAS ("fma") && HAS ("bmi") && HAS ("bmi2");
  gboolean avx512 = avx2 && HAS ("avx512f") && HAS ("avx512bw") && HAS ("avx512cd") &&
                    HAS ("avx512dq") && HAS ("avx512vl");

  if (avx512)
    supported = HAS ("avx512vnni") ? MT_CPU_VNNI : MT_CPU_AVX512;
  else if (avx2)
    supported = MT_CPU_AVX2;
#endif
  current = supported;
}

MtCpuLevel
mt_cpu_level (void)
{
  return current;
}

const char *
mt_cpu_name (MtCpuLevel level)
{
  return names[level];
}

gboolean
mt_cpu_limit (MtCpuLevel level)
{
  current = MIN (level, supported);
  return current == level;
}

gboolean
mt_cpu_limit_from_environment (GError **error)
{
  const char *wanted = g_getenv ("MICROTOME_CPU");

  if (!wanted || !*wanted)
    return TRUE;
  for (MtCpuLevel level = MT_CPU_BASE; names[level]; level++)
    if (g_str_equal (wanted, names[level])) {
      mt_cpu_limit (level);
      return TRUE;
    }

  g_autofree char *hint = mt_suggest (wanted, names);
  return mt_refuse (error, "MICROTOME_CPU cannot be '%s'; %s", wanted, hint);
}
