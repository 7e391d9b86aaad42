/* Opens data in the working folder. @settings is the inside of the data section's braces. */
#pragma once

#include "data/dataset.h"
#include "support/command.h"

/* It must succeed, and lives until the next call. */
const MtDataset *open_data (const char *settings);
void assert_data_refused (const char *settings, const char *message);

void assert_noted (const MtDataset *data, const char *part);
/* @expected has bars between the names. */
void assert_names (GStrv names, const char *expected);
/* Likewise; a sample is its name, its label and any group, with spaces between. */
void assert_samples (const MtDataset *data, const char *expected);

void assert_column (const char *path, const char *name, const char *expected);
void assert_file_contains (const char *path, const char *part);
