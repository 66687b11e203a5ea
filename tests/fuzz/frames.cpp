// The containers that we parse ourselves: PGM, PPM, .npy, SER and headerless files.
#include <unistd.h>

#include "fuzzing.hpp"
#include "io/frames/sequence.hpp"
#include "io/frames/video_signatures.hpp"
#include "os/files.hpp"

void stereoscope::fuzz(std::string_view input) {
  // Libraries decode these.
  for (const std::string_view signature : {"\x89PNG", "\xFF\xD8", "II", "MM"}) {
    if (input.starts_with(signature)) return;
  }
  if (starts_as_video(input.substr(0, video_signature_bytes), input.size())) return;
  RawOptions options;
  if (input.starts_with('R') && input.size() > 6) {
    const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(input[index]); };
    options = {Size{byte(1), byte(2)},
               Pattern::rggb,
               byte(3),
               all_values<Packing>().at(byte(4) % count_of<Packing>),
               byte(5),
               byte(6)};
  }
  const std::string path = fmt::format("frames-{}", getpid());
  write_file(path, input);
  Sequence sequence(path, options);
  std::vector<std::uint8_t> frame(sequence.format_of(sequence.count() - 1).used_bytes());
  sequence.read(sequence.count() - 1, frame.data());
}
