common_sources += plugins/common/grey.c plugins/common/grey.h
common_sources += plugins/common/product.c plugins/common/product.h
common_sources += plugins/common/lanes.h plugins/common/product-kernel.h plugins/common/product-tile.h

kernel_sources += plugins/common/product-kernel.c

common_sources += plugins/common/moments.c plugins/common/moments.h

common_sources += plugins/common/gram.c plugins/common/gram.h plugins/common/gram-kernel.h
kernel_sources += plugins/common/gram-kernel.c
