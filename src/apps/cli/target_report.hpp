#pragma once

#include "capture/json.hpp"
#include "capture/publishing.hpp"

// What `publish` and `view` say of their `--to` targets at the end.
namespace stereoscope {

/// Call it before the source opens, as its driver may print.
void reserve_outputs_of_targets(const Options& options);
/// Only a second Ctrl-C cuts this short.
void finish_targets(Publishing& publishing, const std::stop_token& stop = {});

/// The key "targets".
Json describe_targets(const Publishing& publishing);
/// Warns of pairs that a target was too slow for. Throws if one has failed.
void tell_of_targets(const Publishing& publishing);

}  // namespace stereoscope
