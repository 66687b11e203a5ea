#include "os/temporary_file.hpp"

#include "base/error.hpp"
#include "os/advice.hpp"

namespace stereoscope {
namespace {

[[noreturn]] void fail_in_temporary_folder(const std::filesystem::path& folder,
                                           std::error_code error) {
  throw Error("cannot write a temporary file{}: {}. Set {} to a folder with enough space.",
              folder.empty() ? "" : " in " + folder.string(), error.message(),
              advice::temporary_folder_variable);
}

}  // namespace

TemporaryFile::TemporaryFile(Reader reader) {
  std::error_code error;
  folder_ = std::filesystem::temp_directory_path(error);
  if (!error) room_ = std::filesystem::space(folder_, error).available / 10 * 9;
  if (!error) error = create(reader);
  if (error) fail_in_temporary_folder(folder_, error);
}

TemporaryFile::~TemporaryFile() {
  if (lingers_) remove_file(path_);
}

void TemporaryFile::check_room_for(std::uint64_t bytes) const {
  if (bytes > room_)
    fail_in_temporary_folder(folder_, std::make_error_code(std::errc::no_space_on_device));
}

void TemporaryFile::append(std::string_view bytes) {
  check_room_for(bytes.size());
  room_ -= bytes.size();
  if (const std::error_code error = file_.append({&bytes, 1}))
    fail_in_temporary_folder(folder_, error);
}

}  // namespace stereoscope
