/* A plugin is a shared object that exports one symbol, which lists what it offers:
 *
 *   MT_PLUGIN_NODES (&first_class, &second_class);
 *
 * Within one MT_ABI_VERSION, built plugins keep working. Structs and enums only grow at their end,
 * and those that stand in arrays, such as MtParam, not at all. A struct that a plugin fills starts
 * with its size, and the host takes the members beyond it as zero. A plugin's classes and tables
 * must last as long as the process. */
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
