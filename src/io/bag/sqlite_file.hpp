#pragma once

#include <sqlite3.h>

#include <memory>

#include "base/immovable.hpp"
#include "os/files.hpp"

namespace stereoscope::sqlite {

struct Release {
  void operator()(sqlite3* database) const { sqlite3_close(database); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  void operator()(sqlite3_blob* blob) const { sqlite3_blob_close(blob); }
  void operator()(sqlite3_vfs* system) const { sqlite3_vfs_unregister(system); }
};
template <typename Handle>
using Owned = std::unique_ptr<Handle, Release>;

/// A database that is only read, and that may be cut short. All of these throw `DamageError`.
class Database : Immovable {
 public:
  explicit Database(InputFile file);

  [[nodiscard]] Owned<sqlite3_stmt> prepare(const char* query) const;
  /// False after the last row.
  [[nodiscard]] bool step(sqlite3_stmt* statement) const;
  /// The first bytes of a blob, in `room`, which only grows.
  std::string_view read_blob(const char* table, const char* column, std::int64_t row,
                             std::size_t bytes, std::string& room) const;

  /// Whether the file is shorter than its header says.
  [[nodiscard]] bool is_cut_short() const;

 private:
  void check(int result) const;

  InputFile file_;
  std::string system_name_;
  sqlite3_vfs system_{};
  Owned<sqlite3_vfs> registered_;
  Owned<sqlite3> database_;
};

}  // namespace stereoscope::sqlite
