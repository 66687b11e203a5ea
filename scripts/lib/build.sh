# shellcheck shell=bash
# Installs what a build needs, and builds. Source this file; do not run it.

# shellcheck source=scripts/lib/dependencies.sh
. "$(dirname "${BASH_SOURCE[0]}")/dependencies.sh"

# build PRESET TARGET [CMAKE_OPTION...]
# The tests are configured only once their packages are there. STEREOSCOPE_WERROR=1 makes warnings errors.
build() {
  local preset=$1 target=$2 folder=$project_root/build/$1 options=() found choice before=
  shift 2
  [[ ! -e $folder/dependencies.txt ]] || before=$(<"$folder/dependencies.txt")
  # A build from conda-forge stays one, so that sudo is not asked for again.
  [[ $before != conda-forge* ]] || : "${STEREOSCOPE_DEPENDENCIES:=conda}"
  if [[ $target =~ ^(stereoscope|stereoscope_man_page|package)$ ]]; then
    prepare_dependencies program
  else
    prepare_dependencies tests
    options+=(-DSTEREOSCOPE_TESTS=ON)
  fi
  [[ -z ${STEREOSCOPE_WERROR:-} ]] || options+=(-DSTEREOSCOPE_WERROR=ON)
  # Only scripts/test turns it on, as its Python may be gone by the next build.
  options+=(-DSTEREOSCOPE_PYTHON=OFF)
  # CMake would keep the paths that it found last time.
  choice=$(printf '%s\n' "$dependencies_from" "${dependency_options[@]}")
  [[ $choice == "$before" ]] || rm -rf "$folder"/{CMakeCache.txt,CMakeFiles}
  [[ -e $folder/CMakeCache.txt ]] || options=(-DSTEREOSCOPE_TESTS=OFF "${options[@]}")
  mkdir -p "$folder"
  echo "$choice" >"$folder/dependencies.txt"
  if [[ $preset == full ]]; then
    found=$("$project_root/scripts/build-opencv-cuda")
    mapfile -t -O "${#options[@]}" options <<<"$found"
  fi
  # Lets checkouts in different folders share one compiler cache, with debug information too.
  export CCACHE_BASEDIR=$project_root CCACHE_NOHASHDIR=1
  say "Building the $preset preset. Dependencies: $dependencies_from"
  cmake -S "$project_root" --preset "$preset" --log-level=WARNING "${dependency_options[@]}" "${options[@]}" "$@" >&2
  cmake --build "$folder" --parallel "$(nproc)" --target "$target" >&2
}
