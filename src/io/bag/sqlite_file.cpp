// SQLite reads through our InputFile. Its own file layer would leave files beside the database,
// cannot open a file that has no name, and fills a page that is cut short with zeros.
#include "io/bag/sqlite_file.hpp"

#include "base/log.hpp"
#include "io/damage.hpp"

namespace stereoscope::sqlite {
namespace {

struct OpenFile {
  sqlite3_file base;
  const InputFile* input;
};

const InputFile& input_of(sqlite3_file* file) { return *reinterpret_cast<OpenFile*>(file)->input; }

int read_bytes(sqlite3_file* file, void* out, int bytes, sqlite3_int64 offset) {
  const std::span room(static_cast<std::uint8_t*>(out), static_cast<std::size_t>(bytes));
  return log::try_quietly([&] { input_of(file).read(static_cast<std::uint64_t>(offset), room); })
             ? SQLITE_OK
             : SQLITE_CORRUPT;
}

int give_size(sqlite3_file* file, sqlite3_int64* size) {
  *size = static_cast<sqlite3_int64>(input_of(file).size());
  return SQLITE_OK;
}

constexpr sqlite3_io_methods read_only_methods{
    .iVersion = 1,
    .xClose = [](sqlite3_file*) { return SQLITE_OK; },
    .xRead = read_bytes,
    .xFileSize = give_size,
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; },
};

int open_input(sqlite3_vfs* system, const char* /*name*/, sqlite3_file* file, int flags,
               int* granted) {
  const bool is_database = (flags & SQLITE_OPEN_MAIN_DB) != 0;
  *reinterpret_cast<OpenFile*>(file) = {{is_database ? &read_only_methods : nullptr},
                                        static_cast<const InputFile*>(system->pAppData)};
  if (granted != nullptr) *granted = flags;
  return is_database ? SQLITE_OK : SQLITE_CANTOPEN;
}

/// A recorder that was killed leaves its last messages there.
bool has_write_ahead_log(const std::string& database) {
  std::error_code absent;
  return std::filesystem::file_size(database + "-wal", absent) > 0 && !absent;
}

}  // namespace

Database::Database(InputFile file) : file_(std::move(file)) {
  std::string path = absolute_name(file_.name()).string();
  if (!has_write_ahead_log(path)) {
    path = "/database";
    system_name_ = fmt::format("stereoscope-{}", fmt::ptr(this));
    system_ = *sqlite3_vfs_find(nullptr);
    system_.zName = system_name_.c_str();
    system_.pAppData = &file_;
    system_.szOsFile = sizeof(OpenFile);
    system_.xOpen = open_input;
    sqlite3_vfs_register(&system_, 0);
    registered_.reset(&system_);
  }
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY, system_.zName);
  database_.reset(opened);
  check(result);
  // Without this, nothing at all is read from a file that is shorter than its header says.
  check(sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr));
  // A view is a program, which need never end.
  check(sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr));
  // A split bag holds many files open.
  check(sqlite3_exec(opened, "PRAGMA cache_size = 64", nullptr, nullptr, nullptr));
}

void Database::check(int result) const {
  if (result != SQLITE_OK) throw DamageError("SQLite reports: {}", sqlite3_errmsg(database_.get()));
}

Owned<sqlite3_stmt> Database::prepare(const char* query) const {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), query, -1, &statement, nullptr));
  return Owned<sqlite3_stmt>(statement);
}

bool Database::step(sqlite3_stmt* statement) const {
  const int result = sqlite3_step(statement);
  if (result != SQLITE_ROW && result != SQLITE_DONE) check(result);
  return result == SQLITE_ROW;
}

std::string_view Database::read_blob(const char* table, const char* column, std::int64_t row,
                                     std::size_t bytes, std::string& room) const {
  sqlite3_blob* opened = nullptr;
  check(sqlite3_blob_open(database_.get(), "main", table, column, row, 0, &opened));
  const Owned<sqlite3_blob> blob(opened);
  if (room.size() < bytes) room.resize(bytes);
  check(sqlite3_blob_read(opened, room.data(), static_cast<int>(bytes), 0));
  return {room.data(), bytes};
}

bool Database::is_cut_short() const {
  const std::string header = file_.read_some(0, 32);
  const auto number = [&](std::size_t offset, std::size_t bytes) {
    std::uint64_t value = 0;
    for (const char byte : header.substr(offset, bytes))
      value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  };
  const std::uint64_t page_bytes = number(16, 2) == 1 ? 65'536 : number(16, 2);
  return registered_ && file_.size() < page_bytes * number(28, 4);
}

}  // namespace stereoscope::sqlite
