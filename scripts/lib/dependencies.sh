# shellcheck shell=bash
# Chooses where the compiler and the libraries come from. Source this file; do not run it.
#
#   STEREOSCOPE_DEPENDENCIES  system or conda (default: the system's, if they are good enough)
#   STEREOSCOPE_APRILTAG      OFF leaves AprilGrid boards out
#   STEREOSCOPE_ARAVIS        OFF leaves GenICam cameras out
#   STEREOSCOPE_SOURCES       a folder that holds archives of packaging/sources.txt

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/lib/conda.sh
. "$project_root/scripts/lib/conda.sh"
# shellcheck source=scripts/lib/sources.sh
. "$project_root/scripts/lib/sources.sh"
# shellcheck source=scripts/lib/system.sh
. "$project_root/scripts/lib/system.sh"

# lend NAME PATH...: links only these parts of the tools' environment, so that the build cannot
# mistake its libraries for the system's.
lend() {
  local path
  lent+=("$1")
  tools=$(conda_environment tools) || exit
  for path in "${@:2}"; do
    mkdir -p "$(dirname "$parts/$path")"
    ln -sfn "$tools/$path" "$parts/$path"
  done
}

use_imgui_source() {
  local source
  source=$(source_tree imgui-1.90.1) || exit
  dependency_options+=("-DSTEREOSCOPE_IMGUI_SOURCE=$source")
  built+=(ImGui)
}

use_apriltag_source() {
  local prefix
  prefix=$(apriltag_from_source) || exit
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  built+=(AprilTag)
}

use_aravis_source() {
  local prefix
  prefix=$(aravis_from_source) || exit
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH} PATH=$prefix/bin:$PATH
  # An installed program, and conda-forge's linker, would not look there.
  dependency_options+=("-DCMAKE_INSTALL_RPATH=$prefix/lib" "-DCMAKE_EXE_LINKER_FLAGS=${LDFLAGS:-} -Wl,-rpath-link,$prefix/lib")
  built+=(Aravis)
}

# use_system [tests]
use_system() {
  local parts=$cache_dir/parts tools lent=() back_ends
  at_least "$(cmake --version 2>/dev/null | awk '{print $3; exit}')" 3.22 || lend CMake bin/{cmake,cpack}
  has ninja || lend Ninja bin/ninja
  [[ -e /usr/include/toml++/toml.h ]] || lend toml++ include/toml++
  [[ -n $(find /usr/share/fonts -name Roboto-Regular.ttf 2>/dev/null) ]] || lend Roboto fonts/Roboto-Regular.ttf
  if ! /usr/bin/python3 -c 'import glad.generator.c' 2>/dev/null; then
    lend 'Python for GLAD 2'
    add_glad "$tools"
    dependency_options+=("-DSTEREOSCOPE_GLAD_PYTHON=$tools/bin/python")
  fi
  if [[ -n ${1:-} ]] && ! python3 -c 'import ensurepip, tomllib' 2>/dev/null; then
    # The tests' peers need Python 3.11.
    tools=$(conda_environment tools) || exit
    export STEREOSCOPE_PYTHON=$tools/bin/python
  fi
  local needs_aravis=false
  if [[ ${STEREOSCOPE_ARAVIS:-} != OFF ]] && ! pkg-config --exists 'aravis-0.8 >= 0.8.26'; then
    needs_aravis=true
    has meson || lend Meson bin/meson
  fi
  if ((${#lent[@]})); then
    export PATH=$parts/bin:$PATH
    dependency_options+=("-DCMAKE_PREFIX_PATH=$parts")
  fi
  if back_ends=$(imgui_back_ends); then
    dependency_options+=("-DSTEREOSCOPE_IMGUI_BACKENDS=$back_ends")
  else
    use_imgui_source
  fi
  if $needs_aravis; then use_aravis_source; fi
  dependencies_from="the system${lent[*]:+. From conda-forge: $(joined "${lent[@]}")}"
}

# use_conda [tests]
use_conda() {
  conda_prefix=$(conda_environment libraries tools plugins "$@") || exit
  add_glad "$conda_prefix"
  # matio's pkg-config file asks for HDF5's, which conda-forge lacks. We use nothing of HDF5 itself.
  [[ -e $conda_prefix/lib/pkgconfig/hdf5.pc ]] ||
    printf 'Name: hdf5\nDescription: for matio\nVersion: 1.8\n' >"$conda_prefix/lib/pkgconfig/hdf5.pc"
  export PATH=$conda_prefix/bin:$PATH CC=$conda_prefix/bin/gcc CXX=$conda_prefix/bin/g++
  # ROS and others put the system's libraries here.
  unset PKG_CONFIG_PATH CMAKE_PREFIX_PATH
  dependency_options+=("-DCMAKE_PREFIX_PATH=$conda_prefix" "-DSTEREOSCOPE_GLAD_PYTHON=$conda_prefix/bin/python")
  # The system's Fast DDS does not go with this compiler and its libraries.
  dependency_options+=(-DSTEREOSCOPE_FASTDDS=OFF)
  # conda-forge's ImGui would bring SDL and Vulkan with it.
  use_imgui_source
  [[ ${STEREOSCOPE_APRILTAG:-} == OFF ]] || use_apriltag_source
  [[ ${STEREOSCOPE_ARAVIS:-} == OFF ]] || use_aravis_source
  dependencies_from=conda-forge
}

joined() { printf '%s, ' "$@" | head -c -2; }

# prepare_dependencies program | tests
# Installs what is missing, and sets the environment, `dependency_options` for CMake and
# `dependencies_from`. Only the first call in a script chooses; later ones may add the tests' needs.
prepare_dependencies() {
  [[ ${prepared:-} != tests && ${prepared:-} != "$1" ]] || return 0
  prepared=$1
  [[ $1 == tests ]] || set --
  local lacking built=()
  dependency_options=("-DSTEREOSCOPE_ARAVIS=${STEREOSCOPE_ARAVIS:-ON}" "-DSTEREOSCOPE_APRILTAG=${STEREOSCOPE_APRILTAG:-AUTO}")
  case ${STEREOSCOPE_DEPENDENCIES:-} in
    conda) ;;
    system | '')
      install_what_apt_offers "$@"
      lacking=$(system_lacks "$@")
      if [[ -z $lacking ]]; then
        STEREOSCOPE_DEPENDENCIES=system
      elif [[ -z ${STEREOSCOPE_DEPENDENCIES:-} ]]; then
        say "This system lacks $lacking, so the compiler and the libraries come from conda-forge"
        STEREOSCOPE_DEPENDENCIES=conda
      else
        die "this system lacks $lacking. Install it, or set STEREOSCOPE_DEPENDENCIES=conda."
      fi
      ;;
    *) die "STEREOSCOPE_DEPENDENCIES is '$STEREOSCOPE_DEPENDENCIES'. Set it to system or conda." ;;
  esac
  export STEREOSCOPE_DEPENDENCIES
  "use_$STEREOSCOPE_DEPENDENCIES" "$@"
  dependencies_from+=${built[*]:+. From source: $(joined "${built[@]}")}
  dependency_options+=("-DSTEREOSCOPE_DEPENDENCIES_FROM=$dependencies_from")
}
