#pragma once

#include <memory>

#include "base/immovable.hpp"
#include "io/mcap/message_scan.hpp"

// One file of a ROS bag, whatever its storage. All of them give messages in MCAP's terms.
namespace stereoscope {

/// Memory that is used again for each read.
struct BagBuffers {
  mcap::ChunkReader stored;
  std::string unpacked;
};

class BagFile : Immovable {
 public:
  /// Visits every message that can be found. An Error from `visit` counts as that message's damage.
  virtual ScanLoss scan(const mcap::MessageVisitor& visit) = 0;
  /// The records of the chunk that `place` lies in, or outside any chunk the message itself.
  virtual std::string_view read(const mcap::MessageLocation& place, BagBuffers& buffers) = 0;
};

/// Reads messages, and remembers the last chunk.
class BagReader {
 public:
  /// The data lasts until the next call. Throws for damage.
  std::string_view read(BagFile& file, const mcap::MessageLocation& place);

 private:
  BagBuffers buffers_;
  const BagFile* file_ = nullptr;
  std::uint64_t chunk_ = 0;
  std::string_view records_;
};

/// Whether the name is that of a bag's file, packed or not.
bool has_bag_extension(const std::filesystem::path& path);
/// By its name, or else by its first bytes.
bool is_bag_file(const std::filesystem::path& path);
/// False for a file that is packed as a whole, or that has another storage.
bool may_be_mcap(const std::filesystem::path& path);

/// A file that is packed as a whole is unpacked into a temporary one. Throws `DamageError` if
/// nothing in it can be read.
std::unique_ptr<BagFile> open_bag_file(const std::filesystem::path& path);

// One for each storage.
std::unique_ptr<BagFile> open_ros1_bag(InputFile file);
std::unique_ptr<BagFile> open_sqlite_bag(InputFile file);

}  // namespace stereoscope
