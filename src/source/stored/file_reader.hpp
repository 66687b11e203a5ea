#pragma once

#include "source/pair_reader.hpp"

namespace stereoscope {

/// Pairs from frame files or videos.
class FrameFiles : public PairReader {
 public:
  /// The file that holds an eye of a pair. For any thread.
  [[nodiscard]] virtual std::filesystem::path path_of(std::size_t index, std::size_t eye) const = 0;
  /// Whether they are separate photographs, and no film. It reads frames, so ask before playing.
  virtual bool are_unrelated_stills() = 0;
};

/// One or two sources, each a file, folder or glob.
std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options);

/// Logs what was found.
std::unique_ptr<PairReader> open_data_set(const DataSet& data_set, const FileOptions& options);

/// `options`, completed by what --pixel-format says of these files; an empty name says nothing.
/// With Y8I, Y12I and Y16I, a size is one eye's, as in V4L2. Throws for an unknown name.
FileOptions with_pixel_format(FileOptions options, std::string_view name,
                              const std::vector<std::string>& sources);

}  // namespace stereoscope
