#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/mcap/format.hpp"
#include "os/files.hpp"
#include "os/new_file.hpp"
#include "source/replay/replay_kinds.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

/// The extension that suits the file; empty unless it is such a bag.
std::string_view kind_of(const fs::path& file) {
  const std::string start = InputFile(file).read_some(0, 16);
  if (start.starts_with(mcap::magic)) return {};
  if (start.starts_with("#ROSBAG V")) return ".bag";
  if (start.starts_with("SQLite format 3")) return ".db3";
  if (has_extension(file, ".mcap.zstd .db3.zstd")) return ".zstd";
  if (has_extension(file, ".bag")) return ".bag";
  return has_extension(file, ".db3") ? ".db3" : "";
}

/// As one word of a shell's command, which is not taken for an option.
std::string shell_quoted(const fs::path& path) {
  std::string text = (path.string().starts_with('-') ? "." / path : path).string();
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:";
  if (text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word(1, '\'');
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

/// Beside the source. The converter refuses a name that is taken.
fs::path free_folder_for(const fs::path& source) {
  fs::path plain = source.lexically_normal();
  if (!plain.has_filename()) plain = plain.parent_path();
  if (plain.filename() == "." || plain.filename() == "..") plain = fs::canonical(plain);
  const std::string name = (plain.parent_path() / plain.stem()).string() + "_mcap";
  fs::path folder = name;
  for (int number = 2; is_taken(folder); ++number) folder = fmt::format("{}_{}", name, number);
  return folder;
}

}  // namespace

bool is_unsupported_bag(const fs::path& file) { return !kind_of(file).empty(); }

void refuse_unsupported_bags(const fs::path& source, const std::vector<fs::path>& files) {
  std::vector<fs::path> others;
  std::ranges::copy_if(files, std::back_inserter(others), is_unsupported_bag);
  if (others.empty()) return;
  const fs::path& first = others.front();
  const std::string all_others = join(transformed(others, shell_quoted), " ");
  const std::string_view kind = kind_of(first);
  std::error_code ignored;
  const bool described = fs::exists(source / "metadata.yaml", ignored);
  if (kind == ".zstd" && (!described || has_extension(first, ".mcap.zstd"))) {
    throw Error("{} is a packed ROS bag. Unpack it with `zstd -d {}`, and name {}.", first.string(),
                all_others, first == source ? "the result" : "the folder again");
  }
  const bool misnamed = !described && first.extension() != kind;
  const std::string folder = shell_quoted(free_folder_for(source));
  const fs::path renamed = first.string() + std::string(kind);
  throw Error(
      "{} is a {}, and only MCAP is read. Convert it with `{}rosbags-convert --src {} --dst {} "
      "--dst-storage mcap`, and open {}. That program is in the Python package rosbags.",
      source.string(), kind == ".bag" ? "ROS 1 bag" : "ROS 2 bag in SQLite",
      misnamed ? fmt::format("ln {} {} && ", shell_quoted(first), shell_quoted(renamed)) : "",
      misnamed    ? shell_quoted(renamed)
      : described ? shell_quoted(source)
                  : all_others,
      folder, folder);
}

}  // namespace stereoscope
