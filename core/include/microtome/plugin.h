/* A plugin is a shared object that exports one symbol, which lists what it offers:
 *
 *   MT_PLUGIN_NODES (&first_class, &second_class);
 */
#pragma once

#include <microtome/node.h>
#include <microtome/reader.h>

#define MT_ABI_VERSION 1

typedef struct {
  unsigned abi;
  size_t size;
  const MtNodeClass *const *nodes; /* NULL ends each list; either may be NULL */
  const MtReaderClass *const *readers;
} MtPlugin;

#define MT_PLUGIN_NODES(...)                                                                       \
  MT_API const MtPlugin mt_plugin = { MT_ABI_VERSION, sizeof (MtPlugin),                           \
                                      .nodes = (const MtNodeClass *const[]){ __VA_ARGS__, NULL } }

#define MT_PLUGIN_READERS(...)                                                                     \
  MT_API const MtPlugin mt_plugin = { MT_ABI_VERSION, sizeof (MtPlugin),                           \
                                      .readers =                                                   \
                                          (const MtReaderClass *const[]){ __VA_ARGS__, NULL } }
