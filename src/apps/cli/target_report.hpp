#pragma once

#include "capture/json.hpp"
#include "capture/publishing.hpp"

// What `publish` and `view` say of their `--to` targets at the end.
namespace stereoscope {

/// The key "targets".
Json describe_targets(const Publishing& publishing);
/// Warns of pairs that a target was too slow for. Throws if one has failed.
void tell_of_targets(const Publishing& publishing);

}  // namespace stereoscope
