common_sources += plugins/common/grey.c plugins/common/grey.h plugins/common/filter.h
common_sources += plugins/common/product.c plugins/common/product.h
common_sources += plugins/common/lanes.h plugins/common/product-kernel.h plugins/common/product-tile.h

kernel_sources += plugins/common/product-kernel.c

common_sources += plugins/common/moments.c plugins/common/moments.h

common_sources += plugins/common/gram.c plugins/common/gram.h plugins/common/gram-kernel.h
kernel_sources += plugins/common/gram-kernel.c
common_sources += plugins/common/citations.h plugins/common/limits.h plugins/common/turns.h
common_sources += plugins/common/neighbours.c plugins/common/neighbours.h \
	plugins/common/neighbours-kernel.h
kernel_sources += plugins/common/neighbours-kernel.c
common_sources += plugins/common/order.c plugins/common/order.h
common_sources += plugins/common/sample.c plugins/common/sample.h
