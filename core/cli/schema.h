#pragma once

/* A JSON Schema (draft 7) of pipeline files, from the parameter tables of the loaded nodes. */
char *mt_schema_text (void);
