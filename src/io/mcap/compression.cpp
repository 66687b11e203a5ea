#include "io/mcap/compression.hpp"

#include <bzlib.h>
#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/unique_handle.hpp"
#include "io/damage.hpp"

namespace stereoscope::mcap {
namespace {

using Pieces = std::span<const std::string_view>;

void free_context(LZ4F_cctx* context) noexcept { LZ4F_freeCompressionContext(context); }
void free_context(LZ4F_dctx* context) noexcept { LZ4F_freeDecompressionContext(context); }
void free_context(ZSTD_CCtx* context) noexcept { ZSTD_freeCCtx(context); }
void free_context(ZSTD_DCtx* context) noexcept { ZSTD_freeDCtx(context); }

template <typename Context>
UniqueHandle<Context*, free_context> own(Context* context) {
  if (context == nullptr) throw std::bad_alloc();
  return UniqueHandle<Context*, free_context>(context);
}

std::size_t lz4_result(std::size_t result) {
  if (LZ4F_isError(result) != 0) throw DamageError("LZ4 reports {}", LZ4F_getErrorName(result));
  return result;
}

std::size_t zstd_result(std::size_t result) {
  if (ZSTD_isError(result) != 0)
    throw DamageError("Zstandard reports: {}", ZSTD_getErrorName(result));
  return result;
}

void grow(std::string& scratch, std::size_t bytes) {
  if (scratch.size() < bytes) scratch.resize(bytes);
}

std::size_t compress_lz4(Pieces pieces, std::size_t total, std::string& scratch) {
  LZ4F_cctx* made = nullptr;
  lz4_result(LZ4F_createCompressionContext(&made, LZ4F_VERSION));
  const auto context = own(made);
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.contentSize = total;
  grow(scratch, LZ4F_HEADER_SIZE_MAX + LZ4F_compressBound(total, &preferences) +
                    LZ4F_compressBound(0, &preferences));
  std::size_t used =
      lz4_result(LZ4F_compressBegin(made, scratch.data(), scratch.size(), &preferences));
  for (const std::string_view piece : pieces) {
    if (piece.empty()) continue;
    used += lz4_result(LZ4F_compressUpdate(made, &scratch[used], scratch.size() - used,
                                           piece.data(), piece.size(), nullptr));
  }
  return used + lz4_result(LZ4F_compressEnd(made, &scratch[used], scratch.size() - used, nullptr));
}

std::size_t compress_zstd(Pieces pieces, std::size_t total, std::string& scratch) {
  // Sensor noise leaves higher levels little to gain.
  constexpr int level = 1;
  const auto context = own(ZSTD_createCCtx());
  zstd_result(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
  zstd_result(ZSTD_CCtx_setPledgedSrcSize(context.get(), total));
  grow(scratch, ZSTD_compressBound(total));
  ZSTD_outBuffer out{scratch.data(), scratch.size(), 0};
  for (const std::string_view piece : pieces) {
    for (ZSTD_inBuffer in{piece.data(), piece.size(), 0}; in.pos < in.size;)
      zstd_result(ZSTD_compressStream(context.get(), &out, &in));
  }
  while (zstd_result(ZSTD_endStream(context.get(), &out)) > 0) {
  }
  return out.pos;
}

struct DecompressStep {
  std::size_t read;
  std::size_t written;
  bool frame_ended;
};

template <typename Advance>
std::string_view unpack(std::string_view packed, std::size_t limit, std::string& scratch,
                        const Advance& advance) {
  constexpr std::size_t least_bytes = 1 << 12;
  for (std::size_t used = 0;;) {
    if (used == scratch.size())
      scratch.resize(std::min(std::max({2 * used, 2 * packed.size(), least_bytes}), limit + 1));
    const DecompressStep step = advance(packed, std::span(scratch).subspan(used));
    packed.remove_prefix(step.read);
    used += step.written;
    if (used > limit) throw DamageError("its data unpacks to more than {} bytes", limit);
    if (step.frame_ended && packed.empty()) return {scratch.data(), used};
    if (step.read + step.written == 0) throw DamageError("its packed data is cut short");
  }
}

}  // namespace

std::uint32_t checksum(std::string_view bytes, std::uint32_t before) {
  if (bytes.empty()) return before;  // zlib takes a null pointer as a request to start anew.
  return static_cast<std::uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string_view compress(Compression compression, Pieces pieces, std::string& scratch) {
  std::size_t total = 0;
  for (const std::string_view piece : pieces) total += piece.size();
  const std::size_t used = compression == Compression::lz4 ? compress_lz4(pieces, total, scratch)
                                                           : compress_zstd(pieces, total, scratch);
  return {scratch.data(), used};
}

std::string_view decompress(Compression compression, std::string_view packed, std::size_t limit,
                            std::string& scratch) {
  if (compression == Compression::lz4) {
    LZ4F_dctx* made = nullptr;
    lz4_result(LZ4F_createDecompressionContext(&made, LZ4F_VERSION));
    const auto context = own(made);
    return unpack(packed, limit, scratch, [&](std::string_view in, std::span<char> out) {
      DecompressStep step{in.size(), out.size(), false};
      step.frame_ended = lz4_result(LZ4F_decompress(made, out.data(), &step.written, in.data(),
                                                    &step.read, nullptr)) == 0;
      return step;
    });
  }
  if (const auto stated = ZSTD_getFrameContentSize(packed.data(), packed.size());
      stated < ZSTD_CONTENTSIZE_ERROR && stated > limit)
    throw DamageError("its data unpacks to more than {} bytes", limit);
  const auto context = own(ZSTD_createDCtx());
  return unpack(packed, limit, scratch, [&](std::string_view in, std::span<char> out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const bool ended = zstd_result(ZSTD_decompressStream(context.get(), &to, &from)) == 0;
    return DecompressStep{from.pos, to.pos, ended};
  });
}

std::string_view decompress_bzip2(std::string_view packed, std::size_t limit,
                                  std::string& scratch) {
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  const std::unique_ptr<bz_stream, int (*)(bz_stream*)> owner(&stream, BZ2_bzDecompressEnd);
  return unpack(packed, limit, scratch, [&](std::string_view in, std::span<char> out) {
    stream.next_in = const_cast<char*>(in.data());  // It is only read.
    stream.avail_in = static_cast<unsigned>(in.size());
    stream.next_out = out.data();
    stream.avail_out = static_cast<unsigned>(out.size());
    const int result = BZ2_bzDecompress(&stream);
    if (result < BZ_OK) throw DamageError("bzip2 cannot unpack it");
    return DecompressStep{in.size() - stream.avail_in, out.size() - stream.avail_out,
                          result == BZ_STREAM_END};
  });
}

std::string_view zstd_start(std::string_view packed, std::size_t bytes, std::string& scratch) {
  grow(scratch, bytes);
  const auto context = own(ZSTD_createDCtx());
  ZSTD_inBuffer from{packed.data(), packed.size(), 0};
  ZSTD_outBuffer to{scratch.data(), bytes, 0};
  while (from.pos < from.size && to.pos < to.size)
    zstd_result(ZSTD_decompressStream(context.get(), &to, &from));
  return {scratch.data(), to.pos};
}

}  // namespace stereoscope::mcap
