#pragma once

#include <cstddef>
#include <cstdint>

#include "base/names.hpp"
#include "base/time.hpp"

namespace stereoscope {

/// The steps of a pair's way to the screen. `age` covers them all, from arrival to swap. `match`
/// computes depth.
enum class Stage { upload, kernels, map_wait, copy, unmap, draw, swap, age, match };
constexpr Names<9> enum_names(Stage /*tag*/) {
  return {"upload", "kernels", "map_wait", "copy", "unmap", "draw", "swap", "age", "match"};
}

/// Whose time it is: an eye's stream, the stream that maps both eyes, or the window.
enum class Lane { left, right, interop, display };
constexpr Names<4> enum_names(Lane /*tag*/) { return {"left", "right", "interop", "display"}; }

constexpr Lane lane_of(std::size_t eye) { return eye == 0 ? Lane::left : Lane::right; }

struct Span {
  Stage stage = Stage::upload;
  Lane lane = Lane::left;
  std::uint64_t pair = 0;
  TimePoint begin;
  TimePoint end;

  [[nodiscard]] Duration duration() const { return end - begin; }
};

}  // namespace stereoscope
