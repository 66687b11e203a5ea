// Our recordings, bags of every storage, and the messages in them.
#include <unistd.h>

#include "fuzzing.hpp"
#include "io/mcap/bytes.hpp"
#include "io/mcap/compression.hpp"
#include "os/files.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

/// Chunks lose their checksums and are unpacked, so that changes reach what is in them.
std::string exposed(std::string_view input) {
  mcap::ByteReader bytes(input);
  mcap::ByteWriter file;
  file.raw(bytes.raw(mcap::magic.size()));
  while (bytes.rest().size() > mcap::magic.size()) {
    const auto opcode = bytes.get<mcap::Opcode>();
    mcap::ByteWriter body = mcap::ByteWriter().raw(bytes.raw(bytes.u64()));
    if (opcode == mcap::Opcode::chunk) {
      mcap::ByteReader fields(body.view());
      fields.raw(28);
      const auto compression = from_name<mcap::Compression>(fields.sized());
      std::string room;
      std::string_view records = fields.raw(fields.u64());
      if (compression) records = mcap::decompress(*compression, records, 1 << 16, room);
      body = mcap::ByteWriter()
                 .u64(0)
                 .u64(0)
                 .u64(records.size())
                 .u32(0)
                 .sized("")
                 .u64(records.size())
                 .raw(records);
    }
    file.record(opcode, body);
  }
  return std::string(file.view());
}

void play(std::string_view content) {
  // Libraries decode these.
  if (content.find("CompressedImage") != std::string_view::npos) return;
  const std::string path = fmt::format("recording-{}", getpid());
  write_file(path, content);
  const std::unique_ptr<Replay> replay = open_recording(path, {});
  for (std::size_t index = replay->info().pairs; index-- > 0;) {
    try {
      FramePool pool(replay->info().buffer_bytes, 1);
      replay->read(index, pool.acquire());
    } catch (const ShapeChanged&) {
      replay->adopt_shape();
      ++index;
    } catch (const Error& damage) {
      log::write(log::Level::debug, damage.what());
    }
  }
}

}  // namespace

void fuzz(std::string_view input) {
  try {
    play(input);
  } catch (const Error& refusal) {
    log::write(log::Level::debug, refusal.what());
  }
  if (input.starts_with(mcap::magic)) play(exposed(input));
}

}  // namespace stereoscope
