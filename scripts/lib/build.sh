# shellcheck shell=bash
# Installs what a build needs, and builds. Source this file; do not run it.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

readonly build_packages=(g++ cmake ninja-build ccache pkg-config python3-glad fonts-roboto-unhinted
  libaravis-dev libgl-dev libgl1-mesa-dri libglx-mesa0 libglfw3-dev libicu-dev libimgui-dev
  libjpeg-dev liblz4-dev libopencv-dev libraw-dev libspdlog-dev libstb-dev libtiff-dev libtomlplusplus-dev
  libusb-1.0-0-dev libyaml-cpp-dev libzip-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
readonly test_packages=(aravis-tools ffmpeg iproute2 libgmock-dev libgtest-dev locales python3-numpy
  python3-venv x11-apps xauth xdotool xvfb)

# Slim systems unpack nothing into /usr/share/doc, where Debian keeps ImGui's back ends. CMake looks
# in the cache for them too.
restore_imgui_back_ends() {
  local folder=usr/share/doc/libimgui-dev/examples/backends copy=$cache_dir/imgui
  [[ ! -e /$folder/imgui_impl_glfw.cpp ]] && has apt-get || return 0
  if [[ ! -d $copy/$folder ]]; then
    mkdir -p "$copy"
    (cd "$copy" && apt-get download -qq libimgui-dev && dpkg-deb --extract libimgui-dev_*.deb .) >&2
  fi
  export STEREOSCOPE_IMGUI_BACKENDS=$copy/$folder
}

# build PRESET TARGET [CMAKE_OPTION...]
# The tests are configured only once their packages are there.
build() {
  local preset=$1 target=$2 options=() found
  shift 2
  if [[ $target == stereoscope || $target == package ]]; then
    install_packages "${build_packages[@]}"
    [[ -e $project_root/build/$preset/build.ninja ]] || options+=(-DSTEREOSCOPE_TESTS=OFF)
  else
    install_packages "${build_packages[@]}" "${test_packages[@]}"
    options+=(-DSTEREOSCOPE_TESTS=ON)
  fi
  restore_imgui_back_ends
  if [[ $preset == full ]]; then
    found=$("$project_root/scripts/build-opencv-cuda")
    mapfile -t -O "${#options[@]}" options <<<"$found"
  fi
  # Lets checkouts in different folders share one compiler cache, with debug information too.
  export CCACHE_BASEDIR=$project_root CCACHE_NOHASHDIR=1
  say "Building the $preset preset"
  cmake -S "$project_root" --preset "$preset" --log-level=WARNING "${options[@]}" "$@" >&2
  cmake --build "$project_root/build/$preset" --parallel "$(nproc)" --target "$target" >&2
}
