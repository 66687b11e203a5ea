#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

// The records of a ROS 1 bag, format 2.0. Each is a header of name=value fields, and then its data.
namespace stereoscope::ros1 {

enum class Op : std::uint8_t { message = 2, bag_header, index, chunk, chunk_info, connection };

/// Nothing if there is no such field, or if `fields` are malformed.
std::optional<std::string_view> find_field(std::string_view fields, std::string_view name);

struct Record {
  Op op{};
  std::string header;
  std::uint64_t offset = 0;
  std::uint64_t data = 0;  ///< Its offset.
  std::uint64_t length = 0;

  [[nodiscard]] std::uint64_t end() const { return data + length; }
  /// Throws if the header lacks it.
  [[nodiscard]] std::string_view field(std::string_view name) const;
  [[nodiscard]] bool is_packed_chunk() const;
};

/// Gives bytes of a file or an unpacked chunk: fewer at its end. They last until the next call.
using Fetch = std::function<std::string_view(std::uint64_t offset, std::size_t length)>;

/// Nothing unless a whole header starts there. The data may be cut short.
std::optional<Record> record_at(const Fetch& fetch, std::uint64_t offset);

/// Goes through records with no help from the index, and finds its way again after damage. It steps
/// into a chunk that is not packed, because a bag that was not closed gives its last one no length.
class Walker {
 public:
  Walker(Fetch fetch, std::uint64_t start, std::uint64_t size)
      : fetch_(std::move(fetch)), at_(start), size_(size) {}

  /// Nothing at the end.
  std::optional<Record> next();
  /// Passed over so far.
  [[nodiscard]] std::uint64_t lost_bytes() const { return lost_bytes_; }

 private:
  [[nodiscard]] bool is_followed(const Record& record) const;
  /// The first place from which to go on, or the end.
  [[nodiscard]] std::uint64_t search(std::uint64_t from) const;

  Fetch fetch_;
  std::uint64_t at_;
  std::uint64_t size_;
  std::uint64_t lost_bytes_ = 0;
  bool packed_ = false;  ///< Whether the last chunk was.
};

}  // namespace stereoscope::ros1
