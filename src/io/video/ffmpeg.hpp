#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <string>

#include "base/time.hpp"
#include "os/shared_library.hpp"

namespace stereoscope::video {

/// The functions that we use, from the release whose headers we were built with.
struct Ffmpeg {
  static constexpr const char* remedy =
      "Video needs the FFmpeg libraries of that version: install ffmpeg";

  SharedLibrary formats{"avformat", LIBAVFORMAT_VERSION_MAJOR, remedy};
  SharedLibrary codecs{"avcodec", LIBAVCODEC_VERSION_MAJOR, remedy};
  SharedLibrary utilities{"avutil", LIBAVUTIL_VERSION_MAJOR, remedy};
  SharedLibrary scaler{"swscale", LIBSWSCALE_VERSION_MAJOR, remedy};

  STEREOSCOPE_IMPORT(formats, av_read_frame);
  STEREOSCOPE_IMPORT(formats, av_seek_frame);
#if LIBAVFORMAT_VERSION_MAJOR < 61
  STEREOSCOPE_IMPORT(formats, av_stream_get_side_data);
#else
  STEREOSCOPE_IMPORT(codecs, av_packet_side_data_get);
#endif
  STEREOSCOPE_IMPORT(formats, avformat_alloc_context);
  STEREOSCOPE_IMPORT(formats, avformat_close_input);
  STEREOSCOPE_IMPORT(formats, avformat_find_stream_info);
  STEREOSCOPE_IMPORT(formats, avformat_open_input);
  STEREOSCOPE_IMPORT(formats, avio_alloc_context);
  STEREOSCOPE_IMPORT(formats, avio_context_free);

  STEREOSCOPE_IMPORT(codecs, av_packet_alloc);
  STEREOSCOPE_IMPORT(codecs, av_packet_free);
  STEREOSCOPE_IMPORT(codecs, av_packet_unref);
  STEREOSCOPE_IMPORT(codecs, avcodec_alloc_context3);
  STEREOSCOPE_IMPORT(codecs, avcodec_descriptor_get);
  STEREOSCOPE_IMPORT(codecs, avcodec_find_decoder);
  STEREOSCOPE_IMPORT(codecs, avcodec_flush_buffers);
  STEREOSCOPE_IMPORT(codecs, avcodec_free_context);
  STEREOSCOPE_IMPORT(codecs, avcodec_get_class);
  STEREOSCOPE_IMPORT(codecs, avcodec_get_name);
  STEREOSCOPE_IMPORT(codecs, avcodec_open2);
  STEREOSCOPE_IMPORT(codecs, avcodec_parameters_to_context);
  STEREOSCOPE_IMPORT(codecs, avcodec_receive_frame);
  STEREOSCOPE_IMPORT(codecs, avcodec_send_packet);

  STEREOSCOPE_IMPORT(utilities, av_dict_free);
  STEREOSCOPE_IMPORT(utilities, av_dict_get);
  STEREOSCOPE_IMPORT(utilities, av_dict_set);
  STEREOSCOPE_IMPORT(utilities, av_frame_alloc);
  STEREOSCOPE_IMPORT(utilities, av_frame_free);
  STEREOSCOPE_IMPORT(utilities, av_frame_get_side_data);
  STEREOSCOPE_IMPORT(utilities, av_free);
  STEREOSCOPE_IMPORT(utilities, av_log_set_callback);
  STEREOSCOPE_IMPORT(utilities, av_malloc);
  STEREOSCOPE_IMPORT(utilities, av_pix_fmt_desc_get);
  STEREOSCOPE_IMPORT(utilities, av_rescale_q);
  STEREOSCOPE_IMPORT(utilities, av_strerror);

  STEREOSCOPE_IMPORT(scaler, sws_freeContext);
  STEREOSCOPE_IMPORT(scaler, sws_getCoefficients);
  STEREOSCOPE_IMPORT(scaler, sws_getContext);
  STEREOSCOPE_IMPORT(scaler, sws_scale);
  STEREOSCOPE_IMPORT(scaler, sws_setColorspaceDetails);
};

/// Loads the libraries at the first call, or throws. They bring a hundred others with them.
const Ffmpeg& ffmpeg();

struct FfmpegDeleter {
  void operator()(AVCodecContext* codec) const { ffmpeg().avcodec_free_context(&codec); }
  void operator()(AVFormatContext* format) const { ffmpeg().avformat_close_input(&format); }
  void operator()(AVFrame* frame) const { ffmpeg().av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { ffmpeg().av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { ffmpeg().sws_freeContext(scaler); }
  void operator()(AVIOContext* input) const {
    ffmpeg().av_free(input->buffer);
    ffmpeg().avio_context_free(&input);
  }
};

template <typename Object>
using Owned = std::unique_ptr<Object, FfmpegDeleter>;

/// For what one of FFmpeg's allocators gave.
template <typename Object>
Owned<Object> own(Object* made) {
  if (made == nullptr) throw std::bad_alloc();
  return Owned<Object>(made);
}

std::string error_text(int code);
/// Empty if there is no such tag.
std::string_view tag_of(const AVDictionary* tags, std::string_view key);
Duration to_duration(std::int64_t ticks, const AVStream& stream);

}  // namespace stereoscope::video
