#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "io/damage.hpp"
#include "io/mcap/format.hpp"

// MCAP's field types.
namespace stereoscope::mcap {

static_assert(std::endian::native == std::endian::little);

class ByteWriter {
 public:
  template <typename Number>
  ByteWriter& put(Number value) {
    return raw({reinterpret_cast<const char*>(&value), sizeof value});
  }
  ByteWriter& u16(std::size_t value) { return put(static_cast<std::uint16_t>(value)); }
  ByteWriter& u32(std::size_t value) { return put(static_cast<std::uint32_t>(value)); }
  ByteWriter& u64(std::uint64_t value) { return put(value); }
  ByteWriter& raw(std::string_view bytes) {
    bytes_ += bytes;
    return *this;
  }
  /// With its length before it, as strings, arrays and maps have.
  ByteWriter& sized(std::string_view bytes) { return u32(bytes.size()).raw(bytes); }
  ByteWriter& map(const TextMap& entries) {
    ByteWriter inner;
    for (const auto& [key, value] : entries) inner.sized(key).sized(value);
    return sized(inner.view());
  }
  /// A record whose body goes on for `more` bytes after `body`.
  ByteWriter& record(Opcode opcode, const ByteWriter& body, std::uint64_t more = 0) {
    return put(opcode).u64(body.size() + more).raw(body.view());
  }

  [[nodiscard]] std::string_view view() const { return bytes_; }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

 private:
  std::string bytes_;
};

/// Throws instead of reading past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view raw(std::uint64_t length) {
    if (length > rest_.size()) throw DamageError("a record is cut short");
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }
  template <typename Number>
  Number get() {
    Number value{};
    std::memcpy(&value, raw(sizeof value).data(), sizeof value);
    return value;
  }
  std::uint16_t u16() { return get<std::uint16_t>(); }
  std::uint32_t u32() { return get<std::uint32_t>(); }
  std::uint64_t u64() { return get<std::uint64_t>(); }
  std::string_view sized() { return raw(u32()); }
  TextMap map() {
    TextMap entries;
    for (ByteReader inner(sized()); !inner.rest().empty();) {
      const std::string key(inner.sized());
      entries[key] = inner.sized();
    }
    return entries;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace stereoscope::mcap
