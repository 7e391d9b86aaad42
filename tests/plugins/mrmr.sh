#!/bin/bash
# The example passes over a copy of the best column, which a filter takes.
# shellcheck source=tests/plugins/common.sh
source "$(dirname "$0")/common.sh"

cp -r --no-preserve=mode "$source_dir/examples/mrmr" .
PKG_CONFIG_PATH=$build_dir/core/.libs/pkgconfig make -C mrmr
microtome plugin check mrmr/mrmr.so

# strong is wrong in every 9th row, and weak in every 5th.
awk 'BEGIN {
  print "label,strong,copy,weak,noise"
  for (i = 0; i < 450; i++) {
    strong = (i + (i % 9 == 0)) % 2
    print "class" i % 2 "," strong "," strong "," (i + (i % 5 == 0)) % 2 "," i * 37 % 451
  }
}' >table.csv
echo 'pipeline: [compare: {mrmr: [mrmr: {keep: 2}], anova: [anova: {keep: 2}]}, knn]' >both.yaml
MICROTOME_PLUGIN_PATH=mrmr microtome run both.yaml table.csv -q
chosen=$(tail -n +2 results/selected.csv | cut -d, -f1,4,5 | sort -u | paste -sd' ')
[[ $chosen == "anova,1,strong anova,2,copy mrmr,1,strong mrmr,2,weak" ]] || fail "they chose $chosen"
