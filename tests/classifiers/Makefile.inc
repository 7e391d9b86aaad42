classifier_samples = tests/classifiers/samples.c tests/classifiers/samples.h

check_PROGRAMS += tests/classifiers/svm
tests_classifiers_svm_SOURCES = tests/classifiers/svm.c $(classifier_samples)
tests_classifiers_svm_CPPFLAGS = $(test_cppflags)
tests_classifiers_svm_LDADD = $(test_libs) -lsvm

check_PROGRAMS += tests/classifiers/knn
tests_classifiers_knn_SOURCES = tests/classifiers/knn.c $(classifier_samples)
tests_classifiers_knn_CPPFLAGS = $(test_cppflags)
tests_classifiers_knn_LDADD = $(test_libs)
