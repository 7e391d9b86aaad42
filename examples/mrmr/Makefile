# Needs an installed microtome. Under an unusual prefix, set PKG_CONFIG_PATH=PREFIX/lib/pkgconfig.
CFLAGS ?= -O2 -g -Wall

mrmr.so: mrmr.c
	$(CC) $(CFLAGS) -shared -fPIC -fvisibility=hidden $$(pkg-config --cflags microtome) \
	  -o $@ $< $(LDFLAGS) -Wl,-z,defs $$(pkg-config --libs microtome) -lm
