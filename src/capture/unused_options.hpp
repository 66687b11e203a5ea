#pragma once

namespace stereoscope {

struct Options;
struct SourceInfo;

struct SourceTraits {
  bool cameras = false;
  bool calibrated = false;  ///< By the options, or by itself.
};

/// Warns of each option that was given and that this source makes pointless or misleading.
void warn_of_unused_options(const Options& given, const SourceInfo& source, SourceTraits traits);

}  // namespace stereoscope
