core_sources += \
	core/audit/audit.c core/audit/audit.h core/audit/control.c core/audit/control.h \
	core/audit/background.c core/audit/trivia.c \
	core/audit/groups.c core/audit/learning.c core/audit/likeness.c \
	core/audit/likeness.h core/audit/shuffles.c core/audit/twins.c core/audit/write.c
