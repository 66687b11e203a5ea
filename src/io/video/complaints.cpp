#include "io/video/complaints.hpp"

#include <array>
#include <cstdio>
#include <mutex>
#include <set>

#include "base/text.hpp"

namespace stereoscope::video {
namespace {

std::mutex listeners_mutex;
/// The program that we are a part of may have decoders of its own.
std::set<void*> listeners;

}  // namespace

Complaints::Complaints() {
  const std::scoped_lock lock(listeners_mutex);
  listeners.insert(this);
}

Complaints::~Complaints() {
  const std::scoped_lock lock(listeners_mutex);
  listeners.erase(this);
}

std::string Complaints::first() const {
  const std::scoped_lock lock(listeners_mutex);
  return first_;
}

void Complaints::hear(void* subject, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_ERROR || subject == nullptr ||
      *static_cast<const AVClass**>(subject) != ffmpeg().avcodec_get_class())
    return;
  void* listener = static_cast<AVCodecContext*>(subject)->opaque;
  std::array<char, 200> text{};
  static_cast<void>(std::vsnprintf(text.data(), text.size(), format, arguments));
  const std::scoped_lock lock(listeners_mutex);
  if (!listeners.contains(listener)) return;
  std::string& first = static_cast<Complaints*>(listener)->first_;
  if (first.empty()) first = trim(text.data());
}

}  // namespace stereoscope::video
