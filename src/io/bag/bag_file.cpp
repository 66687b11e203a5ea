#include "io/bag/bag_file.hpp"

#include <algorithm>
#include <array>

#include "io/bag/packed_file.hpp"
#include "io/mcap/bytes.hpp"

namespace stereoscope {
namespace {

class McapBag final : public BagFile {
 public:
  explicit McapBag(InputFile file) : file_(std::move(file)) {}

  ScanLoss scan(const mcap::MessageVisitor& visit) override {
    return mcap::scan_messages(file_, visit);
  }

  std::string_view read(const mcap::MessageLocation& place, BagBuffers& buffers) override {
    return place.chunk == 0 ? buffers.stored.read_bytes(file_, place.offset, place.length)
                            : buffers.stored.read_chunk(file_, place.chunk);
  }

 private:
  InputFile file_;
};

std::unique_ptr<BagFile> open_mcap_bag(InputFile file) {
  return std::make_unique<McapBag>(std::move(file));
}

struct BagStorage {
  std::string_view magic;
  std::string_view extensions;
  std::unique_ptr<BagFile> (*open)(InputFile file);
};

constexpr std::array bag_storages{
    BagStorage{mcap::magic, ".mcap", open_mcap_bag},
    BagStorage{"#ROSBAG V", ".bag .bag.active", open_ros1_bag},
    BagStorage{"SQLite format 3", ".db3", open_sqlite_bag},
};

const BagStorage* storage_by_content(const InputFile& file) {
  const std::string start = file.read_some(0, 16);
  const auto* found = std::ranges::find_if(
      bag_storages, [&](const BagStorage& storage) { return start.starts_with(storage.magic); });
  return found == bag_storages.end() ? nullptr : found;
}

const BagStorage* storage_by_name(const std::filesystem::path& path) {
  const std::filesystem::path plain = unpacked_name(path);
  const auto* found = std::ranges::find_if(bag_storages, [&](const BagStorage& storage) {
    return has_extension(plain, storage.extensions);
  });
  return found == bag_storages.end() ? nullptr : found;
}

/// The name counts too, because the first bytes may be the damaged ones.
const BagStorage& storage_of(const InputFile& file, const std::filesystem::path& path) {
  const BagStorage* storage = storage_by_content(file);
  if (storage == nullptr) storage = storage_by_name(path);
  return storage == nullptr ? bag_storages.front() : *storage;
}

}  // namespace

std::string_view BagReader::read(BagFile& file, const mcap::MessageLocation& place) {
  if (place.chunk == 0 || &file != file_ || place.chunk != chunk_) {
    file_ = nullptr;
    records_ = file.read(place, buffers_);
    if (place.chunk == 0) return records_;
    file_ = &file;
    chunk_ = place.chunk;
  }
  mcap::ByteReader records(records_);
  records.raw(place.offset);
  return records.raw(place.length);
}

bool has_bag_extension(const std::filesystem::path& path) {
  return storage_by_name(path) != nullptr;
}

bool is_bag_file(const std::filesystem::path& path) {
  return has_bag_extension(path) || storage_by_content(InputFile(path)) != nullptr;
}

bool may_be_mcap(const std::filesystem::path& path) {
  const InputFile file(path);
  return !is_packed_file(file) && storage_of(file, path).magic == mcap::magic;
}

std::unique_ptr<BagFile> open_bag_file(const std::filesystem::path& path) {
  InputFile file(path);
  if (is_packed_file(file)) file = unpack_file(file);
  const BagStorage& storage = storage_of(file, path);
  return storage.open(std::move(file));
}

}  // namespace stereoscope
