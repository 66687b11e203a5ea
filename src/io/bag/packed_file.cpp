#include "io/bag/packed_file.hpp"

#include <zstd.h>
#include <zstd_errors.h>

#include <memory>

#include "base/log.hpp"
#include "io/damage.hpp"
#include "io/mcap/compression.hpp"
#include "os/temporary_file.hpp"

namespace stereoscope {

std::filesystem::path unpacked_name(const std::filesystem::path& path) {
  return has_extension(path, ".zstd .zst") ? path.parent_path() / path.stem() : path;
}

bool is_packed_file(const InputFile& file) {
  return file.read_some(0, mcap::zstd_magic.size()) == mcap::zstd_magic;
}

InputFile unpack_file(const InputFile& packed) {
  log::info("unpacking {} into a temporary file", packed.name());
  constexpr std::size_t block_bytes = 1 << 17;
  TemporaryFile plain;
  std::string block = packed.read_some(0, block_bytes);
  if (const auto stated = ZSTD_getFrameContentSize(block.data(), block.size());
      stated < ZSTD_CONTENTSIZE_ERROR)
    plain.check_room_for(stated);
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  std::string room(ZSTD_DStreamOutSize(), '\0');
  for (std::uint64_t at = 0; at < packed.size(); at += block_bytes) {
    block = packed.read_some(at, block_bytes);
    ZSTD_inBuffer from{block.data(), block.size(), 0};
    for (bool full = false; full || from.pos < from.size;) {
      ZSTD_outBuffer to{room.data(), room.size(), 0};
      const std::size_t result = ZSTD_decompressStream(context.get(), &to, &from);
      if (ZSTD_getErrorCode(result) == ZSTD_error_checksum_wrong)
        throw DamageError("it fails its checksum");
      if (ZSTD_isError(result) != 0) {
        log::warn("{} cannot be unpacked to its end: {}", packed.name(), ZSTD_getErrorName(result));
        return InputFile(plain.path());
      }
      plain.append({room.data(), to.pos});
      full = to.pos == to.size;
    }
  }
  return InputFile(plain.path());
}

}  // namespace stereoscope
