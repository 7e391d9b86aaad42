# shellcheck shell=bash
# Installing and building, for the scripts that source this file from the top of the checkout.

build_packages=(
  gcc libc6-dev make autoconf automake libtool pkgconf libglib2.0-dev libjson-glib-dev libyaml-dev
  libxxhash-dev libcsv-dev libopenblas-dev liblapacke-dev libpng-dev libtiff-dev libjpeg-dev
  libopenslide-dev libhdf5-dev libpango1.0-dev
)
# shellcheck disable=SC2034 # used by the scripts that source this file
test_packages=(
  "${build_packages[@]}" python3-numpy python3-pil python3-jsonschema python3-yaml groff-base
  locales check libvlfeat-dev libsvm-dev
)

die() {
  echo "$0: $*" >&2
  exit 1
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local output

  output=$("$@" 2>&1) || die "$* failed:"$'\n'"$output"
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    sudo "$@"
  fi
}

# install_packages PACKAGE...: those that are missing. Without apt, configure says what it lacks.
install_packages() {
  local package missing=()

  command -v apt-get >/dev/null || return 0
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || command -v sudo >/dev/null ||
    die "there is no sudo; as root, run: apt-get install ${missing[*]}"
  echo "Installing ${missing[*]}"
  as_root apt-get -q update
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -q install -y --no-install-recommends "${missing[@]}"
}

# conda_environment FOLDER PACKAGE...: makes it from conda-forge, unless it is there.
conda_environment() {
  local folder=$PWD/$1
  shift

  [[ ! -e $folder/complete ]] || return 0
  command -v micromamba >/dev/null || die "install micromamba, which is needed to get: $*"
  echo "Installing $* in $folder"
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$@"
  touch "$folder/complete"
}

# configure_in FOLDER [OPTION...]: without options, a configured folder keeps those that it has.
configure_in() {
  local folder=$1
  shift

  [[ -x configure && -e Makefile.in ]] || quietly ./autogen.sh
  mkdir -p "$folder"
  if (($#)) || [[ ! -e $folder/Makefile ]]; then
    echo "Configuring $folder/"
    (cd "$folder" && quietly ../configure "$@")
  fi
}

# make_in FOLDER [ARGUMENT...]
make_in() {
  make --silent --no-print-directory --jobs "$(nproc)" --directory "$@"
}

# check_in FOLDER: runs the tests of a configured folder and counts them.
check_in() {
  local status=0

  # An earlier run's results must not be counted if this one fails to build.
  find "$1" -name '*.trs' -delete
  make_in "$1" check || status=$?
  find "$1/tests" -name '*.trs' -print0 | sort -z |
    xargs -0 awk -v make_status="$status" -f scripts/count-tests.awk
}
