#pragma once

#include "io/frames/frame_file.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// Frames that lie in a file uncompressed, one after another.
class StoredFrames : public FrameFile {
 public:
  struct Layout {
    std::string_view container;
    RawFormat format;
    std::uint64_t offset = 0;
    std::size_t count = 1;
    std::uint64_t leftover_bytes = 0;
  };

  StoredFrames(InputFile file, const Layout& layout) : file_(std::move(file)), layout_(layout) {}

  [[nodiscard]] std::string_view container() const override { return layout_.container; }
  [[nodiscard]] std::size_t count() const override { return layout_.count; }
  RawFormat format() override { return layout_.format; }
  [[nodiscard]] std::uint64_t leftover_bytes() const override { return layout_.leftover_bytes; }
  void read(std::size_t index, std::uint8_t* out) override {
    file_.read(offset_of(index), {out, layout_.format.used_bytes()});
  }

 protected:
  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] virtual std::uint64_t offset_of(std::size_t index) const {
    return layout_.offset + index * layout_.format.frame_bytes();
  }

 private:
  InputFile file_;
  Layout layout_;
};

}  // namespace stereoscope
