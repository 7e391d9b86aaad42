plugin_LTLIBRARIES += plugins/svm.la
plugins_svm_la_SOURCES = plugins/classifiers/svm.c plugins/classifiers/svm-kernel.h \
	plugins/classifiers/svm-search.c plugins/classifiers/svm-search.h \
	plugins/classifiers/smo.c plugins/classifiers/smo.h \
	plugins/classifiers/problem.c plugins/classifiers/problem.h \
	plugins/classifiers/row-cache.c plugins/classifiers/row-cache.h \
	plugins/classifiers/working-set.c plugins/classifiers/working-set.h \
	plugins/classifiers/interior.c plugins/classifiers/interior.h \
	plugins/classifiers/machine.c plugins/classifiers/machine.h \
	plugins/classifiers/probability.c plugins/classifiers/probability.h
plugins_svm_la_CFLAGS = $(plugin_cflags)
plugins_svm_la_LDFLAGS = $(module_ldflags)
plugins_svm_la_LIBADD = $(numeric_libs)
kernel_sources += plugins/classifiers/svm-kernel.c

plugin_LTLIBRARIES += plugins/knn.la
plugins_knn_la_SOURCES = \
	plugins/classifiers/knn.c plugins/classifiers/knn-search.c plugins/classifiers/knn-search.h
plugins_knn_la_CFLAGS = $(plugin_cflags)
plugins_knn_la_LDFLAGS = $(module_ldflags)
plugins_knn_la_LIBADD = $(numeric_libs)
kernel_sources += plugins/classifiers/knn-search-kernel.c

common_sources += plugins/classifiers/distances.c plugins/classifiers/distances.h
kernel_sources += plugins/classifiers/distances-kernel.c
