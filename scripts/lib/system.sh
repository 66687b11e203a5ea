# shellcheck shell=bash
# What the system's own packages can give. Source this file after common.sh; do not run it.

# Each entry is PACKAGE or PACKAGE:LOWEST_VERSION.
readonly build_packages=(ccache cmake:3.22 curl fonts-roboto-unhinted g++:11 libaravis-dev:0.8.26 libdeflate-dev
  libfmt-dev:8 libglfw3-dev:3.3 libglib2.0-dev libicu-dev libimgui-dev:1.86 libjpeg-dev liblz4-dev libopencv-dev:4.5
  libpng-dev libraw-dev libspdlog-dev:1.9 libstb-dev libtiff-dev libtomlplusplus-dev:3 libusb-1.0-0-dev
  libxml2-dev libyaml-cpp-dev libzip-dev libzstd-dev ninja-build nlohmann-json3-dev pkg-config python3-glad:2
  libapriltag-dev libmatio-dev xz-utils zlib1g-dev
  libceres-dev:2
  libfastdds-dev:3 libfastrtps-dev:2.5
  libbz2-dev libsqlite3-dev:3.30)
readonly video_packages=(gstreamer1.0-plugins-base gstreamer1.0-plugins-good libavformat-dev
  libgstreamer-plugins-base1.0-dev libswscale-dev
  gstreamer1.0-plugins-ugly libgstrtspserver-1.0-dev)
readonly test_packages=(aravis-tools:0.8.26 ffmpeg iproute2 libgmock-dev libgtest-dev libxcb1-dev locales
  librsvg2-bin poppler-utils python3-numpy python3-venv xdotool xvfb
  python3-dev
  camera-calibration-parsers-tools
  gstreamer1.0-tools)
# OpenGL belongs with the system's drivers, whoever gives the rest.
readonly driver_packages=(libgl1 libgl1-mesa-dri libglx-mesa0)

has_good_compiler() { at_least "$("${CXX:-c++}" -dumpversion 2>/dev/null)" 11; }

# offered ENTRY...: prints the packages of which apt has a version that is good enough.
offered() {
  local entry version candidates
  candidates=$(LC_ALL=C apt-cache policy "${@%:*}" | awk '/^[^ ]/ {name = $1} /^  Candidate: [0-9]/ {print name, $2}')
  for entry; do
    version=$(awk -v name="${entry%:*}:" '$1 == name {sub(/^[0-9]+:/, "", $2); print $2}' <<<"$candidates")
    if [[ $entry == *:* ]]; then at_least "$version" "${entry#*:}"; else [[ -n $version ]]; fi || continue
    echo "${entry%:*}"
  done
}

# without_conflicts PACKAGE...: prints those that apt can install together. One conflict makes it refuse all.
without_conflicts() {
  local package kept=()
  for package; do
    if apt-get --simulate install --no-install-recommends "${kept[@]}" "$package" &>/dev/null; then
      kept+=("$package")
      echo "$package"
    else
      say "$package conflicts with other packages; going on without it"
    fi
  done
}

# install_what_apt_offers [tests]: does nothing without apt or root.
install_what_apt_offers() {
  has apt-get && has dpkg-query || return 0
  local entry missing=() wanted
  for entry in "${driver_packages[@]}" "${build_packages[@]}" "${video_packages[@]}" ${1:+"${test_packages[@]}"}; do
    is_installed "${entry%:*}" || missing+=("$entry")
  done
  ((${#missing[@]})) || return 0
  # A new container has no package lists.
  [[ -n $(apt-cache madison libopencv-dev) ]] || as_root apt-get update -qq >&2 || true
  # Without these two the system's libraries would go unused.
  if ! { has_good_compiler || [[ -n $(offered g++:11) ]]; } || [[ -z $(offered libopencv-dev:4.5) ]]; then
    missing=("${driver_packages[@]}")
  fi
  mapfile -t wanted < <(offered "${missing[@]}" | while read -r entry; do is_installed "$entry" || echo "$entry"; done)
  if ((${#wanted[@]})) && as_root true && ! install_packages "${wanted[@]}"; then
    mapfile -t wanted < <(without_conflicts "${wanted[@]}")
    install_packages "${wanted[@]}" || say "apt could not install these; going on without them"
  fi
}

# system_lacks [tests]: names the first thing that conda-forge could not add to the system's libraries,
# because it must come from the same compiler as they do.
system_lacks() {
  local need modules programs=()
  modules=('opencv4 >= 4.5' 'glfw3 >= 3.3' 'fmt >= 8' 'spdlog >= 1.9' icu-uc libjpeg liblz4 libraw_r libtiff-4
    libzip libzstd nlohmann_json yaml-cpp zlib)
  modules+=('sqlite3 >= 3.30')
  [[ ${STEREOSCOPE_ARAVIS:-} == OFF ]] || modules+=(glib-2.0 libusb-1.0 libxml-2.0)
  [[ -z ${1:-} ]] || { modules+=(gmock xcb) && programs=(ffmpeg xdotool Xvfb); }
  has_good_compiler || { echo 'GCC 11 or later' && return; }
  for need in pkg-config "${programs[@]}"; do has "$need" || { echo "$need" && return; }; done
  "${CXX:-c++}" -E -x c++ - <<<'#include <libdeflate.h>' &>/dev/null || { echo libdeflate && return; }
  "${CXX:-c++}" -E -x c++ - <<<'#include <bzlib.h>' &>/dev/null || { echo bzip2 && return; }
  for need in "${modules[@]}"; do pkg-config --exists "$need" || { echo "$need" && return; }; done
}

# Prints the folder of the packaged ImGui's back ends. Debian keeps them in /usr/share/doc, into which
# slim systems unpack nothing.
imgui_back_ends() {
  local folder=/usr/share/doc/libimgui-dev/examples/backends copy=${cache_dir:?}/imgui
  pkg-config --exists 'imgui >= 1.86' || return
  if [[ ! -e $folder/imgui_impl_glfw.cpp ]]; then
    folder=$copy$folder
    mkdir -p "$copy"
    [[ -d $folder ]] || (cd "$copy" && apt-get download -qq libimgui-dev && dpkg-deb --extract libimgui-dev_*.deb .) >&2
  fi
  [[ -e $folder/imgui_impl_glfw.cpp ]] && echo "$folder"
}
