common_sources += plugins/common/product.c plugins/common/product.h

kernel_sources += plugins/common/product-kernel.c

common_sources += plugins/common/moments.c plugins/common/moments.h
