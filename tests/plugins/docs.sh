#!/bin/bash
# Runs the `sh` blocks of these pages, each in a folder that has `images/` and `examples/`.
# shellcheck source=tests/plugins/common.sh
source "$(dirname "$0")/common.sh"
make_images images
export PKG_CONFIG_PATH=$build_dir/core/.libs/pkgconfig

# blocks LANGUAGE PAGE
blocks() {
  awk -v opening='```'"$1" '/^```/ { inside = $0 == opening; next } inside' "$source_dir/docs/$2.md"
}

for page in tutorial plugins programs; do
  mkdir $page
  cp -r --no-preserve=mode images "$source_dir/examples" $page/
  blocks sh $page >$page.sh
  contains $page.sh microtome
  (cd $page && bash -exo pipefail ../$page.sh) || fail "an example in docs/$page.md fails"
done

ln -s images tiles
blocks yaml pipelines | awk '/^data:/ && seen++ { exit } 1' >study.yaml
microtome check study.yaml -q
