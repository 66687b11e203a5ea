#include "apps/cli/match_tally.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope {

void MatchTally::add(const StereoPair& pair) {
  // Pictures that do not line up leave few matches, which are weak and wrong. A small thing on a
  // plain ground leaves few too, but strong ones.
  constexpr double doubtful_share = 0.5;
  constexpr double failed_share = 0.3;
  constexpr std::size_t weak_confidence = 120;

  const DepthMaps& maps = pair.depth;
  const std::span confidences(maps.confidence, pair.left.size.area());
  const std::size_t matched = confidences.size() - std::ranges::count(confidences, 0);
  const double share = static_cast<double>(matched) / static_cast<double>(confidences.size());
  const bool weak = std::accumulate(confidences.begin(), confidences.end(), std::size_t{0}) <=
                    weak_confidence * matched;
  ++pairs_;
  share_sum_ += share;
  if (share < doubtful_share) ++doubtful_;
  if (share < failed_share && weak) ++failed_;
  if (share < worst_share_) std::tie(worst_share_, worst_index_) = std::pair(share, pair.index);
  least_ = std::min(least_, maps.least_disparity);
  most_ = std::max(most_, maps.least_disparity + maps.disparities - 1);
}

Json MatchTally::json() const {
  const bool any = pairs_ > 0;
  return {
      {"matched_share", any ? Json(rounded(share_sum_ / static_cast<double>(pairs_), 4)) : Json()},
      {"doubtful_pairs", doubtful_},
      {"disparities", any ? Json{{"least", least_}, {"most", most_}} : Json()}};
}

void MatchTally::judge(bool filled) const {
  if (doubtful_ == 0) return;
  std::string few = fmt::format("only {:.0f}% of the pixels matched", 100 * worst_share_);
  if (pairs_ > 1) {
    few += fmt::format(" in pair {}, and under half in {} of the {} pairs", worst_index_, doubtful_,
                       pairs_);
  }
  constexpr std::string_view remedy =
      "The pair may be dark, lack texture, not be rectified, need more --disparities, or have "
      "left and right exchanged. Run `stereoscope check` on it.";
  if (2 * failed_ > pairs_)
    throw Error({ErrorKind::input}, "{}, and those matches are weak, so do not trust the files. {}",
                few, remedy);
  log::warn("{}{}. {}", few, filled ? "; --fill has guessed the rest" : "", remedy);
}

}  // namespace stereoscope
