# shellcheck shell=bash
# What the scripts share: installing Debian packages, building for a host, and running steps.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Building, and OpenGL without a GPU or a display.
build_packages=(
  binutils libc6-dev ninja-build python3-glad libboost-dev libhwy-dev libtbb-dev
  libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri xvfb xauth
)
# ParaView, and the headers that its CMake package looks for but does not depend on.
paraview_packages=(
  paraview paraview-dev python3-paraview python3-dev python3-numpy libdouble-conversion-dev
  libexpat1-dev libfreetype-dev libgl-dev libglew-dev libjpeg-dev liblzma-dev libopengl-dev
  libopenmpi-dev libpng-dev libx11-dev zlib1g-dev
)
test_packages=(libgtest-dev libgmock-dev libqt5svg5 openmpi-bin iproute2)

# install_missing PACKAGE...: without apt, the caller is trusted to have their equivalents.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists at hand."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# require_version COMMAND VERSION MINIMUM INSTRUCTION: exits unless VERSION is at least MINIMUM.
require_version() {
  if [[ -z $2 ]] || ! printf '%s\n' "$3" "$2" | sort --check=quiet --version-sort; then
    echo "$1 is ${2:+version }${2:-missing}, but version $3 or later is required. $4" >&2
    exit 2
  fi
}

# Checks the compiler ($CXX, or else c++) and CMake on PATH. Debian 12's own are too old.
require_toolchain() {
  local compiler=${CXX:-c++}
  require_version "$compiler" "$($compiler -dumpversion 2>/dev/null)" 13 \
    "Install GCC 16 (gcc and gxx on conda-forge), and put it first on PATH."
  require_version cmake "$(cmake --version 2>/dev/null | grep -oEm1 '[0-9]+(\.[0-9]+)+')" 4.4 \
    "Install CMake 4.4 (cmake on conda-forge), and put it first on PATH."
}

# install_from_conda PREFIX PACKAGE...: creates PREFIX from conda-forge, unless it exists.
install_from_conda() {
  [[ ! -d $1/bin ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is required to install ${*:2} from conda-forge." >&2
    exit 2
  fi
  micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" >/dev/null
}

# use_host [PREFIX]: Debian's ParaView, or the ParaView or VTK under PREFIX.
# Installs what building for it needs, and sets `build` and `cmake_options`.
use_host() {
  require_toolchain
  # shellcheck disable=SC2206 # CMAKE_ARGS holds several words.
  cmake_options=(-G Ninja -DCMAKE_BUILD_TYPE=Release ${CMAKE_ARGS:-})
  if [[ -z ${1:-} ]]; then
    install_missing "${build_packages[@]}" "${paraview_packages[@]}"
    build=$root/build/release
    cmake_options+=(-DPython3_EXECUTABLE=/usr/bin/python3)
    return
  fi

  # The package is named outright, or CMake would quietly take Debian's in its place.
  local prefix host package
  prefix=$(cd "$1" && pwd)
  for host in ParaView VTK; do
    package=$(find "$prefix"/lib* -maxdepth 4 -name "${host,,}-config.cmake" -print -quit) || true
    [[ -z $package ]] || break
  done
  if [[ -z $package ]]; then
    echo "There is no CMake package of ParaView or VTK under $prefix/lib." >&2
    exit 2
  fi
  install_missing "${build_packages[@]}"
  build=$root/build/host-$(basename "$prefix")
  cmake_options+=(-DGPUHISTOGRAM_HOST="$host" -D"$host"_DIR="$(dirname "$package")"
    -DCMAKE_PREFIX_PATH="$prefix")
  [[ ! -x $prefix/bin/python3 ]] || cmake_options+=(-DPython3_EXECUTABLE="$prefix/bin/python3")
  # The host may bring a newer C++ library than the compiler's.
  cmake_options+=(-DCMAKE_{EXE,SHARED,MODULE}_LINKER_FLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib")
}

# configure [OPTION...]
configure() {
  cmake -S "$root" -B "$build" --log-level=WARNING -Wno-deprecated "${cmake_options[@]}" "$@"
}

# Runs a command on a display of its own.
on_display() {
  xvfb-run --auto-servernum --server-args='-screen 0 1600x1200x24 -noreset' "$@"
}

# step COMMAND...: runs it, and goes on if it fails. `report_steps` fails if any did.
failed=()
step() {
  local start=$SECONDS
  echo "=== $*"
  "$@" || failed+=("$*")
  echo "=== $* took $((SECONDS - start)) s"
}

report_steps() {
  ((${#failed[@]})) || return 0
  printf 'FAILED: %s\n' "${failed[@]}"
  return 1
}
