# shellcheck shell=bash
# How each library is cross-built for Windows. scripts/build-windows-libraries sources this file.
#
# A recipe runs in an empty folder, with `source` as its source tree, and installs into `prefix`.
# Libraries under the LGPL must stay DLLs, so that a user can replace them.

# In the order of building. Each entry is NAME-VERSION:LICENCE:ITS_FILES.
# shellcheck disable=SC2034,SC2054
readonly windows_libraries=(
  zlib-1.3.1:Zlib:LICENSE
  bzip2-1.0.8:bzip2-1.0.6:LICENSE
  lz4-1.10.0:BSD-2-Clause:lib/LICENSE
  zstd-1.5.7:BSD-3-Clause:LICENSE
  libdeflate-1.23:MIT:COPYING
  libpng-1.6.48:libpng-2.0:LICENSE
  libjpeg-turbo-2.1.5:IJG:LICENSE.md,README.ijg
  libwebp-1.5.0:BSD-3-Clause:COPYING
  libtiff-4.7.0:libtiff:LICENSE.md
  libzip-1.11.3:BSD-3-Clause:LICENSE
  fmt-10.1.1:MIT:LICENSE.rst
  spdlog-1.15.2:MIT:LICENSE
  nlohmann-json-3.11.3:MIT:LICENSE.MIT
  tomlplusplus-3.4.0:MIT:LICENSE
  yaml-cpp-0.8.0:MIT:LICENSE
  glfw-3.4:Zlib:LICENSE.md
  googletest-1.16.0:BSD-3-Clause:
  sqlite-3.46.1:blessing:LICENSE.md
  icu-76.1:Unicode-3.0:LICENSE
  opencv-4.10.0:Apache-2.0:LICENSE,COPYRIGHT
  gettext-0.21:LGPL-2.1-or-later:gettext-runtime/intl/COPYING.LIB
  libffi-3.4.4:MIT:LICENSE
  pcre2-10.46:BSD-3-Clause:LICENCE.md
  glib-2.74.6:LGPL-2.1-or-later:COPYING
  libxml2-2.9.14:MIT:Copyright
  libusb-1.0.28:LGPL-2.1-or-later:COPYING
  aravis-0.8.34:LGPL-2.1-or-later:COPYING
  apriltag-3.3.0:BSD-2-Clause:LICENSE.md
  matio-1.5.28:BSD-2-Clause:COPYING
  libraw-0.21.4:CDDL-1.0:COPYRIGHT,LICENSE.CDDL
  eigen-3.4.0:MPL-2.0:COPYING.MPL2,COPYING.BSD,COPYING.README
  glog-0.6.0:BSD-3-Clause:COPYING
  ceres-2.2.0:BSD-3-Clause:LICENSE
  ffmpeg-7.1.5:LGPL-2.1-or-later:COPYING.LGPLv2.1,LICENSE.md
)

readonly mingw=x86_64-w64-mingw32

with_cmake() {
  cmake -S "${source:?}" -B . -G Ninja --toolchain "${project_root:?}/packaging/windows/mingw.cmake" \
    -DCMAKE_{INSTALL_PREFIX,PREFIX_PATH}="${prefix:?}" -DCMAKE_INSTALL_LIBDIR:PATH=lib -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF "$@"
  cmake --build . --parallel "$(nproc)" --target install
}

with_configure() {
  "$source/configure" --host=$mingw --prefix="$prefix" --disable-{static,dependency-tracking} \
    CC=$mingw-gcc-posix CXX=$mingw-g++-posix CFLAGS=-O2 "$@"
}

with_meson() {
  meson setup . "$source" --cross-file "$project_root/packaging/windows/mingw.ini" --prefix "$prefix" --libdir lib \
    --buildtype plain -D{c,cpp}_args="-O2 -I$prefix/include" -D{c,cpp}_link_args="-L$prefix/lib" --wrap-mode nodownload "$@"
  meson install
}

# static_library NAME COMPILER_AND_FLAGS FILE...: where the library's own build cannot cross-compile.
static_library() {
  # shellcheck disable=SC2086 # several words
  printf '%s\0' "${@:3}" | xargs -0 -n 4 -P "$(nproc)" $mingw-$2 -O2 -c
  rm -f "$prefix/lib/lib$1.a"
  $mingw-ar rcs "$prefix/lib/lib$1.a" ./*.o
}

# describe MODULE VERSION FLAGS: for pkg-config.
describe() {
  printf 'Name: %s\nDescription: %s\nVersion: %s\nLibs: -L%s/lib %s\nCflags: -I%s/include\n' \
    "$1" "$1" "$2" "$prefix" "$3" "$prefix" >"$prefix/lib/pkgconfig/$1.pc"
}

recipe_zlib() {
  # Debian's source lacks a file that the DLL needs.
  static_library z gcc-posix "$source"/*.c
  cp "$source"/{zlib,zconf}.h "$prefix/include"
  describe zlib 1.3.1 -lz
}

recipe_bzip2() {
  static_library bz2 gcc-posix "$source"/{blocksort,bzlib,compress,crctable,decompress,huffman,randtable}.c
  cp "$source/bzlib.h" "$prefix/include"
}

recipe_lz4() { source=$source/build/cmake with_cmake -DLZ4_BUILD_CLI=OFF; }

recipe_zstd() { source=$source/build/cmake with_cmake -DZSTD_{BUILD_{PROGRAMS,STATIC,TESTS,DICTBUILDER},LEGACY_SUPPORT}=OFF; }

recipe_libdeflate() { with_cmake -DLIBDEFLATE_BUILD_{STATIC_LIB,GZIP}=OFF; }

recipe_libpng() { with_cmake -DPNG_{STATIC,TESTS,TOOLS}=OFF; }

recipe_libjpeg-turbo() { with_cmake -D{ENABLE_STATIC,WITH_TURBOJPEG}=OFF -DREQUIRE_SIMD=ON; }

recipe_libwebp() { with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF; }

recipe_libtiff() { with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF; }

recipe_libzip() {
  with_cmake -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF \
    -DENABLE_{COMMONCRYPTO,GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,LZMA,ZSTD}=OFF
}

recipe_fmt() { with_cmake -DFMT_{DOC,TEST}=OFF -DBUILD_SHARED_LIBS=OFF; }

recipe_spdlog() { with_cmake -DSPDLOG_FMT_EXTERNAL=ON -D{SPDLOG_BUILD_EXAMPLE,BUILD_SHARED_LIBS}=OFF; }

recipe_nlohmann-json() { with_cmake -DJSON_BuildTests=OFF; }

recipe_tomlplusplus() { cp -r "$source/include/toml++" "$prefix/include"; }

recipe_yaml-cpp() { with_cmake -DYAML_CPP_BUILD_{TESTS,TOOLS,CONTRIB}=OFF; }

recipe_glfw() { with_cmake -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF; }

recipe_googletest() { with_cmake -DBUILD_SHARED_LIBS=OFF -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_FLAGS_RELEASE=-O0; }

recipe_sqlite() {
  # The native compiler joins the sources into one file.
  "$source/configure" --disable-tcl
  make sqlite3.c
  static_library sqlite3 'gcc-posix -DSQLITE_OMIT_LOAD_EXTENSION' sqlite3.c
  cp sqlite3.h "$prefix/include"
  describe sqlite3 3.46.1 -lsqlite3
}

recipe_icu() {
  # Converting between Unicode's encodings takes none of ICU's 30 MB of data.
  static_library icuuc "g++-posix -DU_STATIC_IMPLEMENTATION -DU_COMMON_IMPLEMENTATION -DU_CHARSET_IS_UTF8=1
    -DUCONFIG_NO_FILE_IO=1 -DUCONFIG_NO_LEGACY_CONVERSION=1 -DUCONFIG_NO_NORMALIZATION=1 -DUCONFIG_NO_SERVICE=1
    -I$source/source/common" "$source"/source/{common,stubdata}/*.cpp
  cp -r "$source/source/common/unicode" "$prefix/include"
}

recipe_opencv() {
  local switched_off
  mapfile -t switched_off < <(grep -ohE 'OCV_OPTION\(WITH_[A-Z0-9_]+' "$source/CMakeLists.txt" | sed -E 's/.*\((.*)/-D\1=OFF/')
  with_cmake "${switched_off[@]}" -DWITH_ADE=OFF -DWITH_{PNG,JPEG,TIFF,WEBP,IMGCODEC_PFM,IMGCODEC_PXM,PTHREADS_PF}=ON \
    -DBUILD_{ZLIB,PNG,JPEG,TIFF,WEBP,TESTS,PERF_TESTS,JAVA,opencv_apps}=OFF -DENABLE_PRECOMPILED_HEADERS=OFF \
    -DBUILD_LIST=core,imgproc,imgcodecs,calib3d,features2d,video,objdetect -DCPU_DISPATCH=AVX2 \
    -DOPENCV_BIN_INSTALL_PATH=bin -DOPENCV_LIB_{,ARCHIVE_}INSTALL_PATH=lib -DOPENCV_CONFIG_INSTALL_PATH=lib/cmake/opencv4 \
    -DOPENCV_SKIP_CMAKE_ROOT_CONFIG=ON -DOPENCV_INSTALL_BINARIES_PREFIX=
}

recipe_gettext() {
  source=$source/gettext-runtime with_configure --disable-{java,csharp,libasprintf} --enable-threads=windows
  make -C intl -j "$(nproc)" install
}

recipe_libffi() {
  with_configure --disable-{docs,multi-os-directory}
  make -j "$(nproc)" install
}

recipe_pcre2() { with_cmake -DPCRE2_BUILD_{TESTS,PCRE2GREP}=OFF -DBUILD_STATIC_LIBS=OFF; }

recipe_glib() {
  cp -r "$source" copy
  # As soon as it is loaded, GIO would list the installed programs on a thread. We have no use for
  # that list, and under Wine the thread can deadlock with the start of OpenGL.
  sed -i '/gio_win32_appinfo_init (FALSE);/d' copy/gio/giomodule.c
  mkdir build
  cd build || return
  source=../copy with_meson -Dtests=false -D{nls,glib_debug}=disabled
}

recipe_libxml2() {
  with_cmake -DLIBXML2_WITH_{C14N,CATALOG,DEBUG,DOCB,FTP,HTML,HTTP,ICONV,LZMA,MODULES,PROGRAMS,PYTHON,SCHEMATRON,TESTS}=OFF
}

recipe_libusb() {
  with_configure --enable-dependency-tracking
  make -j "$(nproc)" install
}

recipe_aravis() {
  # Its DLL would export zlib's functions as its own.
  with_meson -Dusb=enabled -Dtests=false -D{viewer,gst-plugin,introspection,documentation,packet-socket}=disabled \
    -Dc_link_args="-L$prefix/lib -Wl,--exclude-libs,libz.a"
}

recipe_apriltag() {
  cp -r "$source" apriltag
  # Its own threads for Windows clash with MinGW's.
  printf '#include <%s.h>\n' pthread sched >apriltag/common/pthreads_cross.h
  static_library apriltag 'gcc-posix -Iapriltag' apriltag/{apriltag,apriltag_quad_thresh,tag36h11,common/*}.c
  cp --parents apriltag/{,common/}*.h "$prefix/include"
  describe apriltag 3.3.0 -lapriltag
}

recipe_matio() {
  # It spells a header as only Windows' own file systems would find it.
  echo '#include <windows.h>' >Windows.h
  with_cmake -DMATIO_{MAT73,WITH_HDF5,BUILD_TESTING}=OFF -DCMAKE_INCLUDE_CURRENT_DIR=ON
  describe matio 1.5.28 -lmatio
}

recipe_libraw() {
  local sources
  # The files named *_ph.cpp are stand-ins for a build with no processing.
  mapfile -t sources < <(find "$source/src" -name '*.cpp' ! -name '*_ph.cpp')
  static_library raw_r "g++-posix -w -DLIBRAW_NODLL -DUSE_ZLIB -DUSE_JPEG -I$source -I$prefix/include" "${sources[@]}"
  cp -r "$source/libraw" "$prefix/include"
  describe libraw_r 0.21.4 '-lraw_r -ljpeg -lz -lws2_32'
}

recipe_eigen() { with_cmake -DEIGEN_BUILD_DOC=OFF -DCMAKE_Fortran_COMPILER=; }

recipe_glog() { with_cmake -DWITH_{GFLAGS,GTEST,UNWIND,SYMBOLIZE}=OFF -DBUILD_SHARED_LIBS=OFF; }

recipe_ceres() {
  with_cmake -D{GFLAGS,LAPACK,SUITESPARSE,EIGENSPARSE,EIGENMETIS,USE_CUDA,SCHUR_SPECIALIZATIONS}=OFF \
    -DBUILD_{EXAMPLES,BENCHMARKS,SHARED_LIBS}=OFF
}

recipe_ffmpeg() {
  "$source/configure" --prefix="$prefix" --enable-cross-compile --target-os=mingw32 --arch=x86_64 --cross-prefix=$mingw- \
    --cc=$mingw-gcc-posix --pkg-config=pkg-config --enable-{shared,w32threads} \
    --disable-{static,debug,programs,doc,autodetect,everything,avdevice,avfilter,swresample} "${ffmpeg_components[@]:?}"
  make -j "$(nproc)" install
}
