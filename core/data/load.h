/* What the first reading of a tiled sample and the later ones share. */
#pragma once

#include "data/dataset.h"

/* Of its files' sizes and dates, by which a change during the run shows. */
MtDigest mt_sample_stamp (const MtSample *sample);
