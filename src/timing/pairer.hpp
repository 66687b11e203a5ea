#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "core/names.hpp"
#include "timing/frame_history.hpp"

namespace stereoscope {

enum class PairBy { time, id };
constexpr Names<2> enum_names(PairBy /*tag*/) { return {"time", "id"}; }

struct PairingOptions {
  PairBy by = PairBy::time;
  std::optional<Duration> tolerance;  ///< Never more than half a period, which is the default.
};

/// Makes pairs of two cameras' frames, or passes on a lone camera's. See docs/cameras.md.
class Pairer {
 public:
  /// The most frames of one eye that it holds.
  static constexpr std::size_t most_waiting = 3;

  Pairer(std::size_t eyes, const PairingOptions& options) : eyes_(eyes), options_(options) {}

  /// Gives the pair that this frame completes, if it does. The caller numbers it.
  std::optional<FramePair> add(std::size_t eye, Frame frame);
  /// Counts a frame that cannot be shown.
  void reject(std::size_t eye, const std::string& cause);
  /// The camera starts anew; `period` is the one it claims, if it runs freely.
  void restart(std::size_t eye, std::optional<Duration> period);

  [[nodiscard]] std::optional<Duration> period(std::size_t eye) const;
  [[nodiscard]] Duration tolerance() const;
  /// Why frames come from both eyes and do not pair, with the remedy; empty if they do.
  [[nodiscard]] std::string problem() const;
  [[nodiscard]] const std::map<std::string, std::uint64_t>& drops() const { return drops_; }

 private:
  struct Waiting {
    Frame frame;
    TimePoint time;
    std::int64_t count = 0;
  };
  struct Side {
    FrameHistory history;
    std::optional<Duration> claimed_period;
    std::deque<Waiting> waiting;
    std::size_t since_pair = 0;
  };

  [[nodiscard]] std::optional<Duration> shortest_period() const;
  [[nodiscard]] std::optional<Duration> half_period() const;
  /// The place among the other eye's waiting frames.
  std::optional<std::size_t> find_partner(std::size_t eye, const Waiting& frame);
  void drop_oldest(Side& side, std::size_t count);

  std::size_t eyes_;
  PairingOptions options_;
  std::array<Side, max_eyes> sides_;
  std::optional<std::int64_t>
      count_offset_;  ///< The right count less the left, when pairing by id.
  Duration nearest_miss_ = Duration::max();
  std::map<std::string, std::uint64_t> drops_{{"damaged", 0},  {"missed", 0}, {"out_of_order", 0},
                                              {"repeated", 0}, {"short", 0},  {"unpaired", 0}};
};

}  // namespace stereoscope
