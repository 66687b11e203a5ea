#pragma once

#include <array>

#include "source/pair_reader.hpp"

namespace stereoscope {

/// How one source holds both eyes. The left comes first.
enum class Split { side_by_side, top_bottom, alternate, columns };
constexpr Names<4> enum_names(Split /*tag*/) {
  return {"side-by-side", "top-bottom", "alternate", "columns"};
}

struct FileOptions {
  RawOptions raw;
  /// The right eye's own top-left 2x2, where it does not follow from `raw.pattern`.
  std::optional<Pattern> right_pattern;
  std::optional<Split> split;
};

/// One or two sources, each a file, folder or glob.
std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options);

/// The two eyes of one frame, as views of it. Throws if it cannot be halved.
std::array<EyeInfo, 2> split_frame(const EyeInfo& whole, Split split);

}  // namespace stereoscope
