# shellcheck shell=bash
# Fetches the source archives of packaging/sources.txt. Source this file after common.sh; do not run it.

# download PLACE FILE
download() {
  local mirror section
  if [[ $1 != pool/* ]]; then
    curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
    return
  fi
  for mirror in $(apt_mirrors); do
    for section in main universe; do
      # apt's own helper knows apt's proxy.
      /usr/lib/apt/apt-helper download-file "$mirror${1/main/$section}" "$2" && return
    done
  done
  return 1
}

# source_tree NAME: prints the folder of that source, which it fetches once.
# STEREOSCOPE_SOURCES names a folder of archives to look in first.
source_tree() {
  local tree=${cache_dir:?}/sources/$1 list=${project_root:?}/packaging/sources.txt archive name sum place file
  if [[ ! -e $tree/.complete ]]; then
    rm -rf "$tree" "$tree".{download,log}
    mkdir -p "$tree"
    for file in ${STEREOSCOPE_SOURCES:+"$STEREOSCOPE_SOURCES"/*.tar.*}; do
      [[ -f $file ]] && grep -q "^$1 $(sha256sum <"$file" | cut -c 1-64) " "$list" && archive=$file
    done
    while read -r name sum place; do
      [[ $name == "$1" && -z ${archive:-} ]] || continue
      rm -f "$tree.download"
      download "$place" "$tree.download" >>"$tree.log" 2>&1 </dev/null || continue
      if [[ $(sha256sum <"$tree.download") == "$sum "* ]]; then
        archive=$tree.download
        say "Fetched $place"
      else
        say "Passing over $place, whose checksum is wrong"
      fi
    done <"$list"
    [[ -n ${archive:-} ]] ||
      die "the source of $1 could not be fetched (see $tree.log). Put $(grep "^$1 " "$list" | tail -n 1 | cut -d ' ' -f 3) into a folder, and name that in STEREOSCOPE_SOURCES."
    tar -xf "$archive" -C "$tree" --strip-components=1 --no-same-owner || die "$archive could not be unpacked. Install tar and xz."
    rm -f "$tree".{download,log}
    touch "$tree/.complete"
  fi
  echo "$tree"
}

# apriltag_from_source: builds its static library once, and prints its prefix.
apriltag_from_source() {
  local prefix source
  prefix=$cache_dir/apriltag-$(echo "${CC:-cc}" | digest)
  if [[ ! -e $prefix/.complete ]]; then
    source=$(source_tree apriltag-3.3.0) || exit
    say "Building AprilTag, for AprilGrid boards. Log: $prefix.log"
    rm -rf "$prefix" "$prefix-build"
    {
      cmake -S "$source" -B "$prefix-build" -G Ninja -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
        -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenCV=ON \
        -DCMAKE_POLICY_VERSION_MINIMUM=3.5 && cmake --build "$prefix-build" --target install
    } >"$prefix.log" 2>&1 || {
      tail -n 30 "$prefix.log" >&2
      die "AprilTag did not build. To go on without AprilGrid boards, set STEREOSCOPE_APRILTAG=OFF."
    }
    rm -rf "$prefix-build"
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# aravis_from_source: builds it once, against the GLib that pkg-config finds, and prints its prefix.
aravis_from_source() {
  local prefix source
  prefix=$cache_dir/aravis-$(pkg-config --libs --cflags glib-2.0 libxml-2.0 | digest)
  if [[ ! -e $prefix/.complete ]]; then
    source=$(source_tree aravis-0.8.34) || exit
    say "Building Aravis, for GenICam cameras. Log: $prefix.log"
    rm -rf "$prefix" "$prefix-build"
    {
      LDFLAGS="${LDFLAGS:-} -Wl,-rpath,$prefix/lib" meson setup "$prefix-build" "$source" --prefix "$prefix" --libdir lib \
        --buildtype release -Dusb=enabled -Dtests=false -D{viewer,gst-plugin,introspection,documentation}=disabled &&
        meson install -C "$prefix-build"
    } >"$prefix.log" 2>&1 || {
      tail -n 30 "$prefix.log" >&2
      die "Aravis did not build. To go on without GenICam cameras, set STEREOSCOPE_ARAVIS=OFF."
    }
    rm -rf "$prefix-build"
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}

# What the FFmpeg that we ship can do. It only reads, and needs nothing but zlib.
readonly ffmpeg_components=(
  --enable-demuxer={asf,avi,cine,dv,flv,gif,h264,hevc,ivf,m4v,matroska,mjpeg,mov,mpegps,mpegts,mpegvideo,mpjpeg,mxf,nut}
  --enable-demuxer={image_{jpeg,pgm,png,ppm}_pipe,rtsp,yuv4mpegpipe}
  --enable-decoder={dnxhd,dvvideo,ffv1,ffvhuff,flv,gif,h264,hevc,huffyuv,jpegls,magicyuv,mjpeg,mpeg{1,2}video,mpeg4}
  --enable-decoder={msmpeg4v3,pgm,png,ppm,prores,qtrle,rawvideo,utvideo,v210,vp8,vp9,wmv2}
  --enable-parser={gif,h264,hevc,mjpeg,mpeg4video,mpegvideo,png,pnm,vp8,vp9}
  --enable-protocol={rtp,tcp,udp} --enable-bsf=extract_extradata --enable-zlib)

# ffmpeg_from_source: builds its libraries once, for the archive, and prints their prefix. conda-forge's
# are under the GPL, and bring a hundred others.
ffmpeg_from_source() {
  local prefix source tools
  prefix=$cache_dir/ffmpeg-$({ echo "${ffmpeg_components[*]}" && grep ^ffmpeg "$project_root/packaging/sources.txt"; } | digest)
  if [[ ! -e $prefix/.complete ]]; then
    source=$(source_tree ffmpeg-7.1.5) && tools=$(conda_environment ffmpeg) || exit
    say "Building FFmpeg's libraries. Log: $prefix.log"
    rm -rf "$prefix" "$prefix-build"
    mkdir "$prefix-build"
    (
      cd "$prefix-build" &&
        "$source/configure" --prefix="$prefix" --cc="${CC:-cc}" --x86asmexe="$tools/bin/nasm" --enable-shared \
          --disable-{static,debug,programs,doc,autodetect,everything,avdevice,avfilter,swresample} "${ffmpeg_components[@]}" &&
        "$tools/bin/make" -j "$(nproc)" install
    ) >"$prefix.log" 2>&1 || {
      tail -n 30 "$prefix.log" >&2
      die "FFmpeg did not build."
    }
    rm -rf "$prefix-build"
    touch "$prefix/.complete"
  fi
  echo "$prefix"
}
