// PGM and PPM. OpenCV reads only a file's first image, and drops the white level.
#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/stored_frames.hpp"

namespace stereoscope {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";
constexpr std::size_t max_header_bytes = 1 << 16;

struct Header {
  RawFormat format;
  bool text = false;
  std::size_t length = 0;
};

/// Takes the next word, past any blanks and comments.
std::string_view take_word(std::string_view& rest) {
  while (!rest.empty() && (rest.front() == '#' || contains(blanks, rest.substr(0, 1)))) {
    rest.remove_prefix(rest.front() == '#' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1);
  }
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n\v\f#"));
  rest.remove_prefix(word.size());
  return word;
}

std::optional<Header> parse_header(std::string_view start) {
  std::string_view rest = start;
  const std::string_view magic = take_word(rest);
  const auto width = parse_number<int>(take_word(rest));
  const auto height = parse_number<int>(take_word(rest));
  const auto white = parse_number<std::uint16_t>(take_word(rest));
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
  const bool grey = magic == "P2" || magic == "P5";
  if ((!grey && magic != "P3" && magic != "P6") || !width || !height || !white || *white == 0 ||
      rest.empty()) {
    return std::nullopt;
  }
  const int bits = std::max<int>(8, std::bit_width(*white));
  // Exactly one blank ends the header: the first sample may look like another.
  return Header{{{*width, *height},
                 grey ? Pattern::mono : Pattern::rgb,
                 bits,
                 bits > 8 ? Packing::big_endian : Packing::none,
                 0,
                 *white == (1 << bits) - 1 ? 0 : *white},
                magic < "P5",
                start.size() - rest.size() + 1};
}

std::optional<Header> read_header(const InputFile& file, std::uint64_t offset) {
  constexpr std::size_t usual_bytes = 256;
  std::optional<Header> header = parse_header(file.read_some(offset, usual_bytes));
  if (!header) header = parse_header(file.read_some(offset, max_header_bytes));
  if (!header) return std::nullopt;
  check_format(header->format, file.name());
  // A writer in text mode ends the header with CR LF, which shows as one byte too many.
  const std::uint64_t data = offset + header->length;
  if (file.read_some(data - 1, 2) == "\r\n" &&
      file.size() == data + 1 + header->format.frame_bytes()) {
    ++header->length;
  }
  return header;
}

std::size_t most_text_bytes(const RawFormat& format) {
  constexpr std::size_t most_bytes_a_sample = 16;
  return format.size.area() * format.channels() * most_bytes_a_sample + max_header_bytes;
}

class TextFile final : public StoredFrames {
 public:
  using StoredFrames::StoredFrames;

  void read(std::size_t /*index*/, std::uint8_t* out) override {
    const RawFormat raw = format();
    const std::size_t samples = raw.size.area() * raw.channels();
    const std::string text = file().read_some(offset_of(0), most_text_bytes(raw));
    std::string_view rest = text;
    for (std::size_t i = 0; i < samples; ++i) {
      const auto sample = parse_number<std::uint16_t>(take_word(rest));
      if (!sample || *sample > raw.white()) {
        throw Error("{}: sample {} is missing or out of range. Save the file again.", file().name(),
                    i);
      }
      if (raw.bits > 8) *out++ = static_cast<std::uint8_t>(*sample >> 8);
      *out++ = static_cast<std::uint8_t>(*sample);
    }
  }
};

}  // namespace

std::unique_ptr<FrameFile> open_netpbm(InputFile file) {
  const std::optional<Header> first = read_header(file, 0);
  if (!first) {
    throw Error("{} lacks the width, height and maximum that a PGM header needs. Save it again.",
                file.name());
  }
  const RawFormat format = first->format;
  const std::string_view container = format.channels() == 1 ? "PGM" : "PPM";
  if (file.size() - first->length < format.frame_bytes()) {
    throw Error("{} is cut short: it is too small for a frame of {}. Copy it again.", file.name(),
                to_string(format));
  }
  if (first->text) {
    const std::string text = file.read_some(first->length, most_text_bytes(format));
    auto opened = std::make_unique<TextFile>(
        std::move(file), StoredFrames::Contents{container, format, first->length});
    if (contains(text, "\nP") || contains(text, " P2\n") || contains(text, " P3\n"))
      opened->set_open_warnings(
          {"only its first image is shown. Save several images as binary PGM."});
    return opened;
  }
  std::vector<std::uint64_t> offsets;
  std::uint64_t end = 0;
  for (std::optional<Header> header = first;
       header && !header->text && header->format == format &&
       end + header->length + format.frame_bytes() <= file.size();
       header = read_header(file, end)) {
    offsets.push_back(end + header->length);
    end = offsets.back() + format.frame_bytes();
  }
  const bool ends_in_blanks = file.size() - end < 8 && trim(file.read_some(end, 8)).empty();
  StoredFrames::Contents contents{container, format, 0, offsets.size(),
                                  ends_in_blanks ? 0 : file.size() - end};
  contents.frame_offset = [all = std::move(offsets)](std::size_t index) { return all.at(index); };
  return std::make_unique<StoredFrames>(std::move(file), std::move(contents));
}

}  // namespace stereoscope
