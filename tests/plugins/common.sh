# shellcheck shell=bash
# Starts a test script in an empty folder, with the built microtome as the only one that it sees.
set -euo pipefail
# shellcheck disable=SC2034 # used by the scripts that source this file
source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build_dir=$PWD
scratch=$(mktemp -d -t microtome-test-XXXXXX)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The system's python3 is the one that has the system's packages.
export PATH=$build_dir:/usr/bin:$PATH XDG_CACHE_HOME=$scratch/cache XDG_DATA_HOME=$scratch/share
unset MICROTOME_PLUGIN_PATH MICROTOME_CACHE MAKEFLAGS MAKELEVEL

fail() {
  echo "$0: $*" >&2
  exit 1
}

# contains FILE TEXT
contains() {
  grep -qF -- "$2" "$1" || fail "'$2' is not in $1:"$'\n'"$(cat "$1")"
}

# make_images FOLDER: 48 of the demo's images, of 6 patients.
make_images() {
  "$build_dir/scripts/demo-images" "$1" >/dev/null
  rm -f "$1"/*/patient-{07,08,09,10,11,12}-* "$1"/*/*-tile-[3-6].png
}
