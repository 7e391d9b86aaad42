#!/bin/bash
# Each kind's scaffold builds, passes its check and stands a comparison, with no edit.
# shellcheck source=tests/plugins/common.sh
source "$(dirname "$0")/common.sh"
make_images images

for kind in preprocessor extractor encoder reducer selector classifier; do
  microtome plugin new $kind new-$kind
  make -C new-$kind CFLAGS='-O1 -Wall -Werror'
  microtome plugin check new-$kind/new-$kind.so
  MICROTOME_PLUGIN_PATH=new-$kind microtome run new-$kind/pipeline.yaml images --out $kind -q
  # Chance is 0.25.
  awk -F, -v name=new-$kind '$1 == name && $2 > 0.3 { found = 1 } END { exit !found || NR != 3 }' \
    $kind/summary.csv || fail "the new $kind is missing, or learned nothing"
done
(($(wc -l <new-selector/new-selector.c) < 50)) || fail "a selector should take under 50 lines"

echo 'pipeline: [intensity]' >measure.yaml
microtome features measure.yaml images --out table.csv -q
for kind in reducer selector classifier; do
  make -C new-$kind install
  microtome run new-$kind/table.yaml table.csv -q
  make -C new-$kind uninstall
done
