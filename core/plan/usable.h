/* Whether an image is large enough for a pipeline's extractors, judged as it is first read. */
#pragma once

#include "spec/spec.h"

/* The configs of the extractors that can count their descriptors. */
GPtrArray *mt_usable_judges (const MtSpec *spec);

/* For an MtDataRequest, with those as its data. */
gboolean mt_usable_judge (const MtImage *image, void *judges, GError **error);
