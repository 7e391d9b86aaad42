/* A node's parameter table drives validation, defaults and help. The host fills a struct of the
 * node's own from it:
 *
 *   { MT_INT (Fisher, modes), "64", .min = 1, .max = 4096, .help = "Gaussians in the mixture" }
 *
 * In a list of texts or paths, NULL follows the last.
 */
#pragma once

#include <microtome/base.h>

/* A node class with values for its parameters. */
typedef struct MtConfig MtConfig;

typedef struct {
  size_t count;
  union {
    const int *ints;
    const double *reals;
    const char *const *texts;
    const MtConfig *const *nodes;
  };
} MtList;

typedef enum {
  MT_PARAM_INT,    /* int */
  MT_PARAM_REAL,   /* double */
  MT_PARAM_BOOL,   /* gboolean */
  MT_PARAM_CHOICE, /* int: an index into words */
  MT_PARAM_TEXT,   /* const char * */
  MT_PARAM_NODE,   /* const MtConfig *, for mt_node_fit() */
  MT_PARAM_PATH,   /* const char *: made absolute where it names a file, relative to the pipeline
                      file; a folder too, if it has a slash. Other text is left as it is */
} MtParamType;

typedef struct {
  const char *name; /* NULL ends the table */
  MtParamType type;
  gboolean list; /* the field is an MtList; a lone value is a list of one */
  size_t offset;
  const char *fallback; /* the default, as YAML; NULL leaves the field zero */
  double min, max;      /* of a number, inclusive */
  /* A choice's values, separated by spaces. A number with min >= 0 may take words too, such as
   * "auto": word i is stored as -1 - i. */
  const char *words;
  int kind; /* the MtKind that a node must have */
  const char *help;
} MtParam;

/* A number's first word. */
#define MT_AUTO (-1)

#define MT_FIELD(type, list, Struct, field) #field, (type), (list), offsetof(Struct, field)
#define MT_INT(Struct, field) MT_FIELD (MT_PARAM_INT, FALSE, Struct, field)
#define MT_REAL(Struct, field) MT_FIELD (MT_PARAM_REAL, FALSE, Struct, field)
#define MT_BOOL(Struct, field) MT_FIELD (MT_PARAM_BOOL, FALSE, Struct, field)
#define MT_CHOICE(Struct, field) MT_FIELD (MT_PARAM_CHOICE, FALSE, Struct, field)
#define MT_TEXT(Struct, field) MT_FIELD (MT_PARAM_TEXT, FALSE, Struct, field)
#define MT_NODE(Struct, field) MT_FIELD (MT_PARAM_NODE, FALSE, Struct, field)
#define MT_PATH(Struct, field) MT_FIELD (MT_PARAM_PATH, FALSE, Struct, field)
#define MT_INTS(Struct, field) MT_FIELD (MT_PARAM_INT, TRUE, Struct, field)
#define MT_REALS(Struct, field) MT_FIELD (MT_PARAM_REAL, TRUE, Struct, field)
#define MT_TEXTS(Struct, field) MT_FIELD (MT_PARAM_TEXT, TRUE, Struct, field)
#define MT_PATHS(Struct, field) MT_FIELD (MT_PARAM_PATH, TRUE, Struct, field)
#define MT_NODES(Struct, field) MT_FIELD (MT_PARAM_NODE, TRUE, Struct, field)
