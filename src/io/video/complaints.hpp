#pragma once

#include <string>

#include "base/immovable.hpp"
#include "io/video/ffmpeg.hpp"

namespace stereoscope::video {

/// Collects the errors that FFmpeg logs for one decoder, on any of its threads. Some decoders give
/// no other sign of damage, as FFV1 of a wrong checksum.
class Complaints : Immovable {
 public:
  Complaints();
  ~Complaints() override;

  /// Before it is opened. It must go before this does.
  void listen_to(AVCodecContext& codec) { codec.opaque = this; }
  /// Empty if there has been none.
  [[nodiscard]] std::string first() const;

  /// FFmpeg's log callback. It drops all else, as that goes past our log and may show a password.
  static void hear(void* subject, int level, const char* format, va_list arguments);

 private:
  std::string first_;
};

}  // namespace stereoscope::video
