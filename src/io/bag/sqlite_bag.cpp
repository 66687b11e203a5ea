// rosbag2's .db3: a table of topics, and one of messages. A message's place is its row.
#include <algorithm>
#include <limits>
#include <map>

#include "io/bag/bag_file.hpp"
#include "io/bag/sqlite_file.hpp"
#include "io/damage.hpp"

namespace stereoscope {
namespace {

class SqliteBag final : public BagFile {
 public:
  explicit SqliteBag(InputFile file) : database_(std::move(file)) {
    constexpr std::size_t max_topics = 65'536;
    const auto rows = database_.prepare(
        "SELECT id, substr(name, 1, 4096), substr(serialization_format, 1, 4096), "
        "substr(type, 1, 4096) FROM topics");
    const auto text = [&](int column) {
      const auto* letters = reinterpret_cast<const char*>(sqlite3_column_text(rows.get(), column));
      return std::string(letters == nullptr ? "" : letters);
    };
    for (std::size_t count = 0; database_.step(rows.get()); ++count) {
      if (count == max_topics) throw DamageError("it passes the limit of {} topics", max_topics);
      topics_[sqlite3_column_int64(rows.get(), 0)] = {text(1), text(2), text(3)};
    }
  }

  ScanLoss scan(const mcap::MessageVisitor& visit) override {
    ScanLoss loss{.cut_short = database_.is_cut_short()};
    // SQLite finds a blob's length without reading it.
    const auto rows = database_.prepare(
        "SELECT rowid, topic_id, timestamp, length(data) FROM messages WHERE rowid > ? "
        "ORDER BY rowid");
    std::int64_t last = -1;
    // After a damaged page, ever later rows are tried until one lies on a sound page.
    constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max() / 2;
    for (std::int64_t gap = 0; gap < highest && last < highest; gap += 1 + gap / 64) {
      sqlite3_reset(rows.get());
      sqlite3_bind_int64(rows.get(), 1, last + gap);
      try {
        for (; database_.step(rows.get()); gap = 0) {
          const std::int64_t row = sqlite3_column_int64(rows.get(), 0);
          if (row <= last) throw DamageError("its rows are out of order");
          last = row;
          take(rows.get(), visit, loss);
        }
        break;
      } catch (const DamageError& damage) {
        if (gap == 0) loss.add_record(damage.what());
      }
    }
    return loss;
  }

  std::string_view read(const mcap::MessageLocation& place, BagBuffers& buffers) override {
    if (place.length > mcap::max_data_bytes)
      throw DamageError("a message passes the limit of {} MiB", mcap::max_data_bytes >> 20);
    return database_.read_blob("messages", "data", static_cast<std::int64_t>(place.offset),
                               place.length, buffers.unpacked);
  }

 private:
  void take(sqlite3_stmt* row, const mcap::MessageVisitor& visit, ScanLoss& loss) {
    const auto number = [&](int column) {
      return static_cast<std::uint64_t>(
          std::max<std::int64_t>(sqlite3_column_int64(row, column), 0));
    };
    const auto topic = topics_.find(sqlite3_column_int64(row, 1));
    if (topic == topics_.end()) return loss.add_record("a message is on no known topic");
    const mcap::MessageLocation place{0, number(0), number(3)};
    BagBuffers buffers;
    try {
      visit({topic->second, number(2), place, [&](std::size_t bytes) {
               return read({0, place.offset, std::min(bytes, place.length)}, buffers);
             }});
    } catch (const Error& damage) {
      loss.add_record(damage.what());
    }
  }

  sqlite::Database database_;
  std::map<std::int64_t, mcap::Topic> topics_;
};

}  // namespace

std::unique_ptr<BagFile> open_sqlite_bag(InputFile file) {
  return std::make_unique<SqliteBag>(std::move(file));
}

}  // namespace stereoscope
