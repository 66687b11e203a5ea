#pragma once

#include "io/calib/read_context.hpp"

namespace stereoscope {

/// A lens's keys in a file that may or may not name its model. The last two may be null.
struct LensKeys {
  const Entry* matrix = nullptr;
  const Entry* distortion = nullptr;
  const Entry* model = nullptr;
  const Entry* fisheye_flag = nullptr;
};

Lens read_lens(const ReadContext& context, LensKeys keys);

/// Of two keys that name a model, the one that counts. Throws if they disagree.
const Entry& decisive_model(const ReadContext& context, const Entry& first, const Entry& second);

}  // namespace stereoscope
