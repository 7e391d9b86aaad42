EXTRA_DIST += tests/models/stored
model_pictures = tests/models/pictures.c tests/models/pictures.h

check_PROGRAMS += tests/models/round-trip
tests_models_round_trip_SOURCES = tests/models/round-trip.c $(model_pictures)
tests_models_round_trip_CPPFLAGS = $(test_cppflags) $(TIFF_CFLAGS)
tests_models_round_trip_LDADD = $(test_libs) $(TIFF_LIBS)

check_PROGRAMS += tests/models/slides
tests_models_slides_SOURCES = tests/models/slides.c $(model_pictures)
tests_models_slides_CPPFLAGS = $(test_cppflags) $(TIFF_CFLAGS)
tests_models_slides_LDADD = $(test_libs) $(TIFF_LIBS)

check_PROGRAMS += tests/models/preprocessors
tests_models_preprocessors_SOURCES = tests/models/preprocessors.c $(model_pictures)
tests_models_preprocessors_CPPFLAGS = $(test_cppflags) $(TIFF_CFLAGS)
tests_models_preprocessors_LDADD = $(test_libs) $(TIFF_LIBS)
