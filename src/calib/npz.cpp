#include "calib/npz.hpp"

#include <zip.h>

#include <deque>

#include "calib/syntax.hpp"
#include "core/error.hpp"
#include "core/frame.hpp"
#include "core/npy.hpp"
#include "core/unique_handle.hpp"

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

}  // namespace

void parse_npy(std::string_view content, std::string key, Document& document) {
  Entry& entry = document.add(std::move(key));
  const NpyHeader header =
      parse_npy_header(content.substr(0, npy_header_limit), content.size(), entry.where());
  if (!header.holds_numbers()) {
    entry.problem = "holds text, pickled objects or half floats instead of plain numbers";
    return;
  }
  entry.numbers = read_npy_numbers(header, content);
  entry.shape = header.shape;
  entry.integers = header.kind != 'f';
}

void parse_npz(std::string_view content, std::size_t max_bytes, Document& document) {
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw Error("{} is a damaged .npz. Copy or save it again.", document.file);
  };
  const Source source = memory_source(content);
  const Archive archive = open_archive(source, ZIP_RDONLY);
  require(static_cast<bool>(archive));
  std::size_t room = max_bytes;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    zip_stat_t status{};
    require(zip_stat_index(archive.get(), index, 0, &status) == 0);
    const std::string_view name = status.name;
    if (!name.ends_with(".npy")) continue;
    if (status.size > room) {
      throw Error("{} unpacks to more than the limit of {} MiB. Save only the calibration in it.",
                  document.file, max_bytes >> 20);
    }
    room -= status.size;
    // Asking for one byte more reaches the end, where the checksum is tested.
    std::string array(status.size + 1, '\0');
    const Member member(zip_fopen_index(archive.get(), index, 0));
    require(member && zip_fread(member.get(), array.data(), array.size()) ==
                          static_cast<zip_int64_t>(status.size));
    require(zip_fread(member.get(), &array.back(), 1) == 0);
    array.pop_back();
    parse_npy(array, std::string(name.substr(0, name.size() - 4)), document);
  }
}

std::string to_npz(const std::vector<RemapTable>& tables, Size source) {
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
