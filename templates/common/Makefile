NAME = my-method
CFLAGS ?= -O2 -g -Wall

# pkg-config also looks where the microtome is that wrote this file.
PKG_CONFIG = PKG_CONFIG_PATH="$$PKG_CONFIG_PATH:@libdir@/pkgconfig" pkg-config
USER_PLUGINS = $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/microtome/plugins

$(NAME).so: $(wildcard *.c *.h)
	$(CC) $(CFLAGS) -shared -fPIC -fvisibility=hidden $$($(PKG_CONFIG) --cflags microtome) \
	  -o $@ *.c $(LDFLAGS) -Wl,-z,defs $$($(PKG_CONFIG) --libs microtome) -lm $(LDLIBS)

install: $(NAME).so
	install -D -t '$(USER_PLUGINS)' $<

uninstall:
	rm -f '$(USER_PLUGINS)/$(NAME).so'

clean:
	rm -f $(NAME).so

.PHONY: install uninstall clean
