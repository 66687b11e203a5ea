#include "apps/cli/target_report.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "os/interrupt.hpp"
#include "os/standard_output.hpp"

namespace stereoscope {

void reserve_outputs_of_targets(const Options& options) {
  if (std::ranges::count(options.publish.targets, "-") > 0) reserve_standard_output();
}

void finish_targets(Publishing& publishing, const std::stop_token& stop) {
  without_interruption([&] { publishing.finish(stop); });
}

Json describe_targets(const Publishing& publishing) {
  Json targets = Json::array();
  for (const TargetStatus& target : publishing.statuses()) {
    targets.push_back({{"target", target.name},
                       {"pairs_sent", target.sent},
                       {"pairs_skipped", target.skipped},
                       {"failure", target.failure.empty() ? Json() : Json(target.failure)}});
  }
  return {{"targets", targets}};
}

void tell_of_targets(const Publishing& publishing) {
  bool failed = false;
  for (const TargetStatus& target : publishing.statuses()) {
    if (target.skipped > 0) {
      log::warn("--to {} was too slow for {} of {} pairs, and skipped them", target.name,
                target.skipped, target.sent + target.skipped);
    }
    failed = failed || !target.failure.empty();
  }
  // The failure was logged when it happened.
  if (failed) throw ReportedError();
}

}  // namespace stereoscope
