microtome_SOURCES += \
	core/check/examine.c core/check/examine.h core/check/exercise.c core/check/exercise.h \
	core/check/isolate.c core/check/isolate.h core/check/samples.c core/check/samples.h \
	core/check/trials.c core/check/trials.h
