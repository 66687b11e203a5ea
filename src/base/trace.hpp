#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "base/span.hpp"

namespace stereoscope {

/// Keeps the newest spans for a Chrome or Perfetto trace.
class Trace {
 public:
  /// About ten minutes at 60 pairs a second, in 16 MB.
  static constexpr std::size_t default_capacity = 400'000;

  explicit Trace(std::size_t capacity = default_capacity) : capacity_(capacity) {}

  void add(const Span& span);
  [[nodiscard]] std::string to_json() const;

 private:
  std::size_t capacity_;
  std::deque<Span> spans_;
};

}  // namespace stereoscope
