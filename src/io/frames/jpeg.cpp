// Through libjpeg itself: it fills in what is missing and only warns, and OpenCV drops the warning.
#include "io/frames/decode_picture.hpp"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "base/error.hpp"
#include "base/immovable.hpp"
#include "io/frames/picture_headers.hpp"

namespace stereoscope {
namespace {

/// Each scan of a progressive JPEG is a pass over the whole picture. Encoders make about ten.
constexpr int most_scans = 100;
/// Some webcams leave a few bytes after the pixels. Many mean that the decoder lost its way.
constexpr std::size_t most_spare_bytes = 32;
constexpr int inks = 4;

class JpegDecoder : Immovable {
 public:
  explicit JpegDecoder(std::string_view bytes) : bytes_(bytes) {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = judge_message;
    progress_.progress_monitor = limit_scans;
  }
  ~JpegDecoder() override { jpeg_destroy_decompress(&state_); }

  /// False for damage. libjpeg leaves by longjmp, so nothing here may have a destructor.
  bool decode(Size size, std::string& scratch) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libjpeg's interface
    if (setjmp(escape_) != 0) return false;
    jpeg_create_decompress(&state_);
    state_.progress = &progress_;
    jpeg_mem_src(&state_, reinterpret_cast<const unsigned char*>(bytes_.data()),
                 static_cast<std::uint32_t>(bytes_.size()));
    jpeg_read_header(&state_, TRUE);
    if (Size{static_cast<int>(state_.image_width), static_cast<int>(state_.image_height)} != size)
      fail("its headers disagree");
    // A block of 64 pixels takes a bit at the least.
    if (state_.arith_code == FALSE && bytes_.size() < size.area() / 64 / 8)
      fail("it is too short for its size");
    jpeg_start_decompress(&state_);
    const std::size_t row_bytes = std::size_t{state_.output_width} * state_.output_components;
    scratch.resize(row_bytes * state_.output_height);
    while (state_.output_scanline < state_.output_height) {
      auto* row = reinterpret_cast<JSAMPLE*>(scratch.data() + row_bytes * state_.output_scanline);
      jpeg_read_scanlines(&state_, &row, 1);
    }
    for (int i = 0; state_.coef_bits != nullptr && i < state_.num_components; ++i) {
      if (std::ranges::any_of(state_.coef_bits[i], [](int lacking) { return lacking != 0; }))
        warning_ = "its last scans are missing";
    }
    jpeg_finish_decompress(&state_);
    return true;
  }

  [[nodiscard]] int channels() const { return state_.output_components; }
  [[nodiscard]] std::string_view failure() const { return failure_.data(); }
  [[nodiscard]] std::string_view warning() const { return warning_; }
  [[nodiscard]] std::string_view unread() const {
    return bytes_.substr(bytes_.size() - std::min(bytes_.size(), state_.src->bytes_in_buffer));
  }

 private:
  static JpegDecoder& owner(j_common_ptr state) {
    return *static_cast<JpegDecoder*>(state->client_data);
  }

  [[noreturn]] void fail(std::string_view why) {
    failure_.at(why.copy(failure_.data(), failure_.size() - 1)) = '\0';
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libjpeg's interface
    std::longjmp(escape_, 1);
  }

  [[noreturn]] static void give_up(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    owner(state).fail(message.data());
  }

  static void limit_scans(j_common_ptr state) {
    if (owner(state).state_.input_scan_number > most_scans)
      owner(state).fail("it passes the limit of 100 scans");
  }

  static void judge_message(j_common_ptr state, int level) {
    if (level >= 0) return;
    switch (state->err->msg_code) {
      case JWRN_ADOBE_XFORM:
      case JWRN_JFIF_MAJOR:
      case JWRN_NOT_SEQUENTIAL: return;
      case JWRN_EXTRANEOUS_DATA:
        return owner(state).judge_spare_bytes(static_cast<std::size_t>(state->err->msg_parm.i[0]));
      case JWRN_JPEG_EOF: owner(state).fail("it is cut short");
      default: give_up(state);
    }
  }

  /// They lie just before the marker that was last read.
  void judge_spare_bytes(std::size_t count) {
    if (state_.input_scan_number == 0) return;
    const std::string_view before = bytes_.substr(0, bytes_.size() - unread().size() - 2);
    const std::size_t zeros = before.size() - (before.find_last_not_of('\0') + 1);
    // Zeros are padding, unless more of them were decoded as pixels.
    if (zeros >= count && zeros <= count + most_spare_bytes) return;
    if (count > most_spare_bytes || zeros > count) fail("its data do not fit its size");
    warning_ = "a few bytes are left over after its pixels";
  }

  std::string_view bytes_;
  jpeg_decompress_struct state_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
  std::array<char, JMSG_LENGTH_MAX> failure_{};
  std::string_view warning_;
};

/// JPEG stores what the inks leave white.
void inks_to_rgb(std::string& pixels) {
  auto* samples = reinterpret_cast<std::uint8_t*>(pixels.data());
  const std::size_t count = pixels.size() / inks;
  for (std::size_t i = 0; i < count; ++i) {
    const int light = samples[inks * i + 3];
    for (std::size_t channel = 0; channel < 3; ++channel)
      samples[3 * i + channel] =
          static_cast<std::uint8_t>(samples[inks * i + channel] * light / 255);
  }
  pixels.resize(3 * count);
}

}  // namespace

DecodedPicture decode_jpeg(std::string_view bytes, std::string_view name, Size size,
                           std::string& scratch) {
  JpegDecoder decoder(bytes);
  if (!decoder.decode(size, scratch))
    throw Error("{} is a damaged JPEG: {}. Copy it again.", name, decoder.failure());
  if (decoder.channels() == inks) {
    inks_to_rgb(scratch);
  } else if (decoder.channels() != 1 && decoder.channels() != 3) {
    throw Error("{} has {} channels. Save it as grey or RGB.", name, decoder.channels());
  }
  DecodedPicture picture{{reinterpret_cast<const std::uint8_t*>(scratch.data()),
                          {size, decoder.channels() == 1 ? Pattern::mono : Pattern::rgb}}};
  if (!decoder.warning().empty())
    picture.warning = fmt::format("{} may be a damaged JPEG: {}", name, decoder.warning());

  std::string_view next = decoder.unread();
  next.remove_prefix(std::min(next.find_first_not_of('\0'), next.size()));
  if (is_jpeg_picture(next) && size_in_header(next) == size) {
    picture.starts_video = !is_multi_picture(bytes);
    picture.warning = fmt::format("{} holds several pictures, and only the first is shown", name);
  }
  return picture;
}

}  // namespace stereoscope
