#pragma once

#include "io/frames/frame_file.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// Frames that lie in a file uncompressed, one after another.
class StoredFrames : public FrameFile {
 public:
  struct Contents {
    std::string_view container;
    RawFormat format;
    std::uint64_t offset = 0;
    std::size_t count = 1;
    std::uint64_t leftover_bytes = 0;
  };

  StoredFrames(InputFile file, const Contents& contents)
      : file_(std::move(file)), contents_(contents) {}

  [[nodiscard]] std::string_view container() const override { return contents_.container; }
  [[nodiscard]] std::size_t count() const override { return contents_.count; }
  RawFormat format() override { return contents_.format; }
  [[nodiscard]] std::uint64_t leftover_bytes() const override { return contents_.leftover_bytes; }
  void read(std::size_t index, std::uint8_t* out) override {
    file_.read(offset_of(index), {out, contents_.format.used_bytes()});
  }

 protected:
  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] virtual std::uint64_t offset_of(std::size_t index) const {
    return contents_.offset + index * contents_.format.frame_bytes();
  }

 private:
  InputFile file_;
  Contents contents_;
};

}  // namespace stereoscope
