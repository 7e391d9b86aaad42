#!/bin/bash
# What is made from the tables: the node reference, the schema, the man page and the completion.
# shellcheck source=tests/plugins/common.sh
source "$(dirname "$0")/common.sh"

microtome nodes --markdown | diff "$source_dir/docs/nodes.md" - ||
  fail "docs/nodes.md is out of date; run: make -C build reference"

microtome nodes --schema >schema.json
python3 "$source_dir/tests/plugins/schema.py" schema.json "$source_dir"

groff -man -Tascii -P-cbou -ww "$build_dir/microtome.1" >manual 2>warnings
[[ ! -s warnings ]] || fail "$(cat warnings)"
contains manual "plugin new KIND NAME | check FILE"
contains manual "--cache-size=GB"

# completes EXPECTED WORD...
completes() {
  COMP_WORDS=(microtome "${@:2}") COMP_CWORD=$(($# - 1))
  _microtome microtome "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}', not '$1'"
}

set +e
# shellcheck source=share/completion/microtome
source "$source_dir/share/completion/microtome"
touch dense.yaml
completes "plugin" plu
completes "--no-cache" run --no
completes "" nodes --no
completes "svm" nodes sv
completes "new check" plugin ""
completes "selector" plugin new sel
completes "clear" cache cl
completes "demo dense.yaml" run de
completes "" run demo de
