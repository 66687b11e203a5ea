#pragma once

#include "capture/capture_core.hpp"
#include "image/surface.hpp"
#include "source/player.hpp"

// Pairs that carry their number in their pixels, as upright bars.
namespace stereoscope::test {

inline constexpr Size eye_size{336, 64};
inline constexpr int code_bits = 21;

/// The pair's number, and in the lowest bit the eye's.
constexpr std::size_t code_of(std::size_t pair, std::size_t eye) {
  return (2 * pair + eye) % (1U << code_bits);
}

constexpr int middle_of_bar(int bit) { return (2 * bit + 1) * eye_size.width / (2 * code_bits); }

/// `bytes` a pixel, all alike.
inline void paint_code(std::size_t code, std::uint8_t* out, std::size_t bytes = 1) {
  const std::size_t row = bytes * eye_size.width;
  for (std::size_t i = 0; i < row; ++i)
    out[i] = (code >> (i * code_bits / row) & 1) != 0 ? 230 : 20;
  for (std::size_t y = 1; y < eye_size.height; ++y) std::copy_n(out, row, out + y * row);
}

/// The code on one side of the picture; 0 if its top and bottom disagree.
inline std::size_t read_code(const Image& picture, int side) {
  std::array<std::size_t, 2> codes{};
  for (int bit = 0; bit < code_bits; ++bit) {
    const int x = side * eye_size.width + middle_of_bar(bit);
    codes[0] |= static_cast<std::size_t>(picture.at(x, 4, 1) > 128) << bit;
    codes[1] |= static_cast<std::size_t>(picture.at(x, eye_size.height - 5, 1) > 128) << bit;
  }
  return codes[0] == codes[1] ? codes[0] : 0;
}

/// It moves the bars by 1.5 pixels, which is too little to change their code.
inline constexpr std::string_view counting_calibration =
    "M1: [300,0,168,0,300,32,0,0,1]\nD1: [0,0,0,0,0]\nR1: [1,0,0,0,1,0,0,0,1]\n"
    "M2: [300,0,168,0,300,32,0,0,1]\nD2: [0,0,0,0,0]\nR2: [1,0,0,0,1,0,0,0,1]\n"
    "P1: [300,0,166.5,0,0,300,32,0,0,0,1,0]\nP2: [300,0,166.5,-30,0,300,32,0,0,0,1,0]\n";

/// For the current context's window.
inline StereoCapture window_capture(std::unique_ptr<FrameSource> source, const Options& options) {
  StereoCapture capture(std::make_unique<CaptureCore>(options, CaptureSetup{Destination::textures},
                                                      std::move(source)));
  capture.core().prepare(true);
  return capture;
}

inline StereoCapture window_capture(PairReader& reader, const PlayOptions& play,
                                    const Options& options) {
  return window_capture(std::make_unique<Player>(reader, play), options);
}

/// It spoils each buffer as soon as it gets it back, which shows if the GPU still reads that.
class CountingCamera final : public PairReader {
 public:
  explicit CountingCamera(std::size_t buffers = 4) {
    for (std::size_t eye = 0; eye < max_eyes; ++eye) info_.add_eye({{eye_size, Pattern::rggb}});
    info_.pairs = 1 << (code_bits - 1);
    info_.buffers = buffers;
    info_.calibration = counting_calibration;
  }

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override {
    std::fill_n(buffer, info_.buffer_bytes, 255);
    for (std::size_t eye = 0; eye < max_eyes; ++eye)
      paint_code(code_of(index, eye), buffer + info_.eyes[eye].offset);
  }
};

}  // namespace stereoscope::test
