classifier_samples = tests/classifiers/samples.c tests/classifiers/samples.h

check_PROGRAMS += tests/classifiers/svm
tests_classifiers_svm_SOURCES = tests/classifiers/svm.c $(classifier_samples)
tests_classifiers_svm_CPPFLAGS = $(test_cppflags)
tests_classifiers_svm_LDADD = $(test_libs) -lsvm

check_PROGRAMS += tests/classifiers/knn
tests_classifiers_knn_SOURCES = tests/classifiers/knn.c $(classifier_samples)
tests_classifiers_knn_CPPFLAGS = $(test_cppflags)
tests_classifiers_knn_LDADD = $(test_libs)

check_PROGRAMS += tests/classifiers/shortcuts
tests_classifiers_shortcuts_SOURCES = tests/classifiers/shortcuts.c $(classifier_samples)
tests_classifiers_shortcuts_CPPFLAGS = $(test_cppflags)
tests_classifiers_shortcuts_LDADD = $(test_libs)

check_PROGRAMS += tests/classifiers/forests
tests_classifiers_forests_SOURCES = tests/classifiers/forests.c $(classifier_samples)
tests_classifiers_forests_CPPFLAGS = $(test_cppflags)
tests_classifiers_forests_LDADD = $(test_libs)
