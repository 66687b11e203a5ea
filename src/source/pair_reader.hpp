#pragma once

#include <exception>
#include <memory>

#include "base/error.hpp"
#include "image/frame.hpp"
#include "source/source_info.hpp"

namespace stereoscope {

/// Thrown for a pair that `info` does not describe until `adopt_shape` is called.
class ShapeChanged : public std::exception {};

/// Pairs that can be read in any order, by one thread at a time.
class PairReader : Immovable {
 public:
  [[nodiscard]] const SourceInfo& info() const { return info_; }

  /// Reads into a buffer of `info().buffer_bytes`. Throws if this pair is damaged.
  FramePair read(std::size_t index, const BufferLease& buffer) {
    const ErrorScope errors(ErrorKind::input);
    fill(index, buffer.data());
    FramePair pair{.index = index};
    for (std::size_t eye = 0; eye < info_.eyes.size(); ++eye)
      pair.eyes.at(eye) = {buffer, info_.eyes[eye].offset, info_.eyes[eye].format};
    label(pair);
    return pair;
  }

  /// Only for a pipe, whose pairs come once and in order, and whose `info().pairs` is 0. Waits
  /// until this pair can be read. False at the end, or if `stop` comes first. Throws if the pipe
  /// fails.
  virtual bool wait_for(std::size_t /*index*/, const std::stop_token& /*stop*/) { return true; }

  /// After `ShapeChanged`, while no other thread uses `info`.
  virtual void adopt_shape() {}

 protected:
  SourceInfo info_;

 private:
  /// Adds what is known of the pair just filled: its stamps, skew and own time.
  virtual void label(FramePair& /*pair*/) const {}
  virtual void fill(std::size_t index, std::uint8_t* buffer) = 0;
};

}  // namespace stereoscope
