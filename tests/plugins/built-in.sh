#!/bin/bash
# Every built-in plugin passes `plugin check`.
# shellcheck source=tests/plugins/common.sh
source "$(dirname "$0")/common.sh"

for plugin in "$build_dir"/plugins/.libs/*.so; do
  # The settings only shorten the wait.
  case ${plugin##*/} in
    helper-* | command.so) continue ;;
    dbn.so) settings=(--set dbn.patches=300 --set dbn.epochs=2) ;;
    rsfs.so) settings=(--set rsfs.trials=2000) ;;
    forests.so) settings=(--set forest.trees=20 --set forest-importance.trees=20) ;;
    *) settings=() ;;
  esac
  microtome plugin check "$plugin" "${settings[@]}" | tee out
  ! grep untried out || fail "a node of $plugin was not tried"
done

for form in vector:embed descriptors:patches scores:rank; do
  microtome plugin check "$build_dir/plugins/.libs/command.so" --set "command.gives=${form%:*}" \
    --set "command.program=[python3, '$source_dir/examples/programs/${form#*:}.py']" >out || :
  cat out
  contains out "ok       save and load"
  contains out "has no findings"
done
