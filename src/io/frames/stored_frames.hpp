#pragma once

#include <functional>

#include "io/frames/frame_file.hpp"
#include "os/files.hpp"
#include "os/large_copy.hpp"

namespace stereoscope {

/// Frames that lie in a file uncompressed.
class StoredFrames : public FrameFile {
 public:
  struct Contents {
    std::string_view container;
    RawFormat format;
    std::uint64_t offset = 0;
    std::size_t count = 1;
    std::uint64_t leftover_bytes = 0;
    /// Where a frame starts. Empty if the frames follow each other from `offset` on.
    std::function<std::uint64_t(std::size_t)> frame_offset;
  };

  StoredFrames(InputFile file, Contents contents)
      : file_(std::move(file)), contents_(std::move(contents)) {}

  [[nodiscard]] std::string_view container() const override { return contents_.container; }
  [[nodiscard]] std::size_t count() const override { return contents_.count; }
  RawFormat format() override { return contents_.format; }
  [[nodiscard]] std::uint64_t leftover_bytes() const override { return contents_.leftover_bytes; }
  void read(std::size_t index, std::uint8_t* out) override {
    const std::uint64_t start = offset_of(index);
    copy_in_parts(contents_.format.used_bytes(), 1, [&](std::size_t first, std::size_t count) {
      file_.read(start + first, {out + first, count});
    });
  }

 protected:
  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] std::uint64_t offset_of(std::size_t index) const {
    if (contents_.frame_offset) return contents_.frame_offset(index);
    return contents_.offset + index * contents_.format.frame_bytes();
  }

 private:
  InputFile file_;
  Contents contents_;
};

}  // namespace stereoscope
