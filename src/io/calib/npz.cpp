#include "io/calib/npz.hpp"

#include <zip.h>

#include <deque>
#include <memory>

#include "base/error.hpp"
#include "base/unique_handle.hpp"
#include "image/frame.hpp"
#include "image/npy.hpp"
#include "io/calib/syntax.hpp"

namespace stereoscope {
namespace {

void free_source(zip_source_t* source) noexcept { zip_source_free(source); }
void discard_archive(zip_t* archive) noexcept { zip_discard(archive); }
void close_member(zip_file_t* member) noexcept { zip_fclose(member); }

using Source = UniqueHandle<zip_source_t*, free_source>;
using Archive = UniqueHandle<zip_t*, discard_archive>;
using Member = UniqueHandle<zip_file_t*, close_member>;

Source memory_source(std::string_view content) {
  Source source(zip_source_buffer_create(content.data(), content.size(), 0, nullptr));
  if (!source) throw std::bad_alloc();
  return source;
}

/// An archive takes over a reference to its source, so it is given one of its own.
Archive open_archive(const Source& source, int flags) {
  Archive archive(zip_open_from_source(source.get(), flags, nullptr));
  if (archive) zip_source_keep(source.get());
  return archive;
}

void require_packed(bool succeeded) {
  if (!succeeded) throw Error("could not pack the tables into an archive. Free some memory.");
}

using SharedBytes = std::shared_ptr<const std::string>;

/// An archive in memory.
class Npz {
 public:
  Npz(std::string content, std::string name)
      : content_(std::move(content)),
        name_(std::move(name)),
        source_(memory_source(content_)),
        archive_(open_archive(source_, ZIP_RDONLY)) {
    require(static_cast<bool>(archive_));
  }

  [[nodiscard]] zip_int64_t members() const { return zip_get_num_entries(archive_.get(), 0); }

  [[nodiscard]] zip_stat_t status(zip_int64_t index) const {
    zip_stat_t status{};
    require(zip_stat_index(archive_.get(), index, 0, &status) == 0);
    return status;
  }

  /// The start of a member. Reading all of it tests its checksum too.
  [[nodiscard]] std::string read(zip_int64_t index, std::uint64_t most_bytes) const {
    const std::uint64_t size = status(index).size;
    std::string bytes(std::min(size, most_bytes), '\0');
    const Member member(zip_fopen_index(archive_.get(), index, 0));
    require(member && zip_fread(member.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
    char beyond = 0;
    require(bytes.size() < size || zip_fread(member.get(), &beyond, 1) == 0);
    return bytes;
  }

 private:
  void require(bool succeeded) const {
    if (!succeeded) throw Error("{} is a damaged .npz. Copy or save it again.", name_);
  }

  std::string content_;
  std::string name_;
  Source source_;
  Archive archive_;
};

/// libzip builds its whole directory before it can be asked how long that is.
bool has_too_many_members(std::string_view content) {
  constexpr std::string_view signature = "PK\1\2";
  std::size_t count = 0;
  for (std::size_t at = content.find(signature); at != std::string_view::npos;
       at = content.find(signature, at + 1)) {
    if (++count > max_entries) return true;
  }
  return false;
}

/// `start` is the beginning of an array's file of `bytes`, and `whole` gives all of it.
void add_array(Entry& entry, std::string_view start, std::uint64_t bytes,
               const std::function<SharedBytes()>& whole) {
  const NpyHeader header = parse_npy_header(start, bytes, entry.where());
  if (!header.holds_numbers()) {
    entry.problem = "holds text, pickled objects or half floats instead of plain numbers";
    return;
  }
  entry.shape = header.shape;
  entry.integers = header.kind != 'f';
  entry.item_bytes = header.item_bytes;
  // More than any matrix of a calibration has.
  constexpr std::size_t most_unpacked = 64;
  if (header.count <= most_unpacked) {
    const SharedBytes array = whole();
    for (std::size_t i = 0; i < header.count; ++i)
      entry.numbers.push_back(read_npy_number(header, *array, i));
    return;
  }
  entry.packed_count = header.count;
  entry.unpack = [header, whole]() -> NumberAt {
    return [header, file = whole()](std::size_t i) { return read_npy_number(header, *file, i); };
  };
}

}  // namespace

void parse_npy(std::string content, std::string key, Document& document) {
  const SharedBytes file = std::make_shared<std::string>(std::move(content));
  add_array(document.add(std::move(key)), std::string_view(*file).substr(0, npy_header_limit),
            file->size(), [file] { return SharedBytes(file); });
}

void parse_npz(std::string content, std::size_t max_bytes, Document& document) {
  if (has_too_many_members(content)) refuse_many_keys(document);
  const auto archive = std::make_shared<const Npz>(std::move(content), document.file);
  std::size_t room = max_bytes;
  for (zip_int64_t index = 0; index < archive->members(); ++index) {
    const zip_stat_t status = archive->status(index);
    const std::string_view name = status.name;
    if (!name.ends_with(".npy")) continue;
    if (status.size > room) {
      throw Error("{} unpacks to more than the limit of {} MiB. Save only the calibration in it.",
                  document.file, max_bytes >> 20);
    }
    room -= status.size;
    add_array(document.add(std::string(name.substr(0, name.size() - 4))),
              archive->read(index, npy_header_limit), status.size,
              [archive, index, bytes = status.size] {
                return std::make_shared<const std::string>(archive->read(index, bytes));
              });
  }
}

std::string to_npz(const std::vector<RemapTable>& tables, Size source,
                   const StereoGeometry& geometry) {
  const Source output = memory_source({});
  std::deque<std::string> arrays;
  Archive archive = open_archive(output, ZIP_TRUNCATE);
  require_packed(static_cast<bool>(archive));
  const auto add = [&](const std::string& name, std::string array) {
    const Source member = memory_source(arrays.emplace_back(std::move(array)));
    const zip_int64_t index = zip_file_add(archive.get(), (name + ".npy").c_str(), member.get(), 0);
    require_packed(index >= 0);
    zip_source_keep(member.get());
    require_packed(zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0);
    // A fixed date, so that equal tables give equal files.
    constexpr zip_uint16_t first_of_1980 = 0x21;
    require_packed(zip_file_set_dostime(archive.get(), index, 0, first_of_1980, 0) == 0);
  };
  for (std::size_t eye = 0; eye < tables.size(); ++eye) {
    const RemapTable& table = tables[eye];
    const std::vector<int> shape{table.size.height, table.size.width};
    add(fmt::format("{}_x", eye_name(eye)), to_npy(table.x, shape));
    add(fmt::format("{}_y", eye_name(eye)), to_npy(table.y, shape));
  }
  if (source != tables.front().size) {
    add("source_size",
        to_npy({static_cast<float>(source.width), static_cast<float>(source.height)}, {2}));
  }
  // No array here may look like a table, which has at least four rows and over 16 numbers.
  const auto add_matrix = [&](const std::string& name, const auto& matrix, int rows) {
    if (matrix) add(name, to_npy<double>({matrix->begin(), matrix->end()}, {rows, 4}));
  };
  add_matrix("P1", geometry.p1, 3);
  add_matrix("P2", geometry.p2, 3);
  add_matrix("Q", geometry.q, 4);
  if (geometry.metres_per_unit)
    add("metres_per_unit", to_npy<double>({*geometry.metres_per_unit}, {}));
  if (geometry.rectified) {
    std::vector<int> valid;
    for (const auto& [x, y, size] : geometry.valid)
      valid.insert(valid.end(), {x, y, size.width, size.height});
    add("valid", to_npy(valid, {2, 4}));
  }
  require_packed(zip_close(archive.get()) == 0);
  archive.release();

  zip_stat_t status{};
  require_packed(zip_source_stat(output.get(), &status) == 0 && zip_source_open(output.get()) == 0);
  std::string file(status.size, '\0');
  require_packed(zip_source_read(output.get(), file.data(), file.size()) ==
                 static_cast<zip_int64_t>(file.size()));
  return file;
}

}  // namespace stereoscope
