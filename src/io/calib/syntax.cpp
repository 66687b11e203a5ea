#include "io/calib/syntax.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/optional_parts.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "image/npy.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view calibration_extensions =
    ".yml .yaml .xml .json .ini .conf .cfg .npy .npz .gz .cameramodel";
/// These may be anybody's notes or data.
constexpr std::string_view general_extensions = ".txt .dat .mat";

[[noreturn]] void refuse_size(std::string_view name, std::size_t max_bytes) {
  throw Error("{} holds more than the limit of {} MiB. Check that it is the calibration.", name,
              max_bytes >> 20);
}

bool opens_with_section(std::string_view text) {
  for (const std::string_view untrimmed : split(text.substr(0, 1 << 16), "\n")) {
    const std::string_view line = trim(untrimmed);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::string_view first_word = line.substr(0, line.find_first_of(" ,;]", 2)).substr(1);
    return line.starts_with('[') && contains(line, "]") && !contains(line, "{") &&
           !line.starts_with("[[") && !parse_real(first_word);
  }
  return false;
}

/// YAML takes most plain text for a few long words, or for lists that lack their commas.
bool is_sound_yaml(const Document& document) {
  const auto is_misread = [](const Entry& entry) {
    return !entry.problem.empty() && entry.count() > 2;
  };
  const auto is_matrix = [](const Entry& entry) {
    return entry.problem.empty() && entry.count() > 3;
  };
  const auto misread = std::ranges::count_if(document.entries, is_misread);
  return !document.entries.empty() && !document.entries.front().key.empty() &&
         (misread == 0 || std::ranges::count_if(document.entries, is_matrix) > misread);
}

void parse_yaml_or_plain_text(std::string_view text, Document& document) {
  if (!may_be_plain_text(text)) return parse_yaml_or_json(text, document);
  Document yaml{document.file};
  if (log::try_quietly([&] { parse_yaml_or_json(text, yaml); }) && is_sound_yaml(yaml)) {
    document = std::move(yaml);
  } else {
    parse_plain_text(text, document);
  }
}

bool suits_opencv(std::string_view text) {
  // yaml-cpp takes hundreds of bytes for each number, too many for remap tables.
  constexpr std::size_t large = std::size_t{2} << 20;
  return trim(text).starts_with('<') || text.size() > large || contains(text, "!!binary") ||
         contains(text, "$base64$");
}

/// mrcal writes a Python literal, which is also YAML but for this one line of packed bytes.
void drop_mrcal_observations(std::string& text) {
  const std::size_t start = text.find("'optimization_inputs':");
  if (start != std::string::npos) text.erase(start, text.find('\n', start) - start);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator walk(folder, error), end; !error && walk != end;
       walk.increment(error)) {
    const fs::path& path = walk->path();
    const bool hidden = path.filename().string().starts_with('.');
    // One level down reaches EuRoC's cam0/sensor.yaml, and stops short of its frames.
    if (hidden || walk.depth() > 0) walk.disable_recursion_pending();
    if (!hidden &&
        (has_extension(path, calibration_extensions) || has_extension(path, general_extensions)))
      files.push_back(path);
  }
  if (error)
    throw Error("cannot list {}: {}. Check its permissions.", folder.string(), error.message());
  if (files.empty()) {
    throw Error("{} holds no calibration file. Name the file itself.", folder.string());
  }
  std::ranges::sort(files, natural_less, [](const fs::path& path) { return path.string(); });
  return files;
}

Document load_document(const fs::path& path, std::size_t max_bytes) {
  const InputFile file(path);
  if (file.size() > max_bytes) refuse_size(file.name(), max_bytes);
  return parse_document(file.name(), file.read_some(0, max_bytes), max_bytes);
}

/// VINS-Fusion's settings name a file beside them for each camera.
void add_camera_files(Documents& documents, std::size_t max_bytes) {
  std::vector<fs::path> wanted;
  for (const Document& document : documents) {
    for (const char* key : {"cam0_calib", "cam1_calib"}) {
      if (const Entry* name = document.find(key))
        wanted.push_back(fs::path(document.file).parent_path() / name->text);
    }
  }
  for (const fs::path& path : wanted) {
    const auto is_it = [&](const Document& document) {
      return fs::path(document.file).filename() == path.filename();
    };
    if (std::error_code ignored;
        fs::is_regular_file(path, ignored) && std::ranges::none_of(documents, is_it))
      documents.push_back(load_document(path, max_bytes));
  }
}

}  // namespace

std::string decompress(std::string_view packed, std::string_view name, std::size_t max_bytes,
                       std::size_t already) {
  z_stream stream{};
  constexpr int either_header = 32 + MAX_WBITS;
  int state = inflateInit2(&stream, either_header);
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  std::string plain;
  std::vector<Bytef> block(1 << 16);
  while (state == Z_OK) {
    stream.next_out = block.data();
    stream.avail_out = static_cast<uInt>(block.size());
    state = inflate(&stream, Z_NO_FLUSH);
    plain.append(block.data(), stream.next_out);
    if (already + plain.size() > max_bytes) refuse_size(name, max_bytes);
  }
  if (state != Z_STREAM_END) throw Error("{} has damaged gzip or zlib data. Copy it again.", name);
  return plain;
}

Document parse_document(std::string name, std::string content, std::size_t max_bytes) {
  Document document{std::move(name), {}};
  if (content.starts_with("\x1F\x8B")) content = decompress(content, document.file, max_bytes);
  if (content.starts_with(npy_magic)) {
    parse_npy(std::move(content), fs::path(document.file).stem().string(), document);
    return document;
  }
  if (content.starts_with("PK\3\4")) {
    parse_npz(std::move(content), max_bytes, document);
    return document;
  }
  if (content.starts_with("MATLAB ") && contains(content.substr(0, 20), "MAT-file")) {
#ifdef STEREOSCOPE_WITH_MATIO
    parse_mat(content, max_bytes, document);
    return document;
#else
    throw Error("{}: {}.", document.file, why_missing(OptionalPart::matio));
#endif
  }
  std::string text = tidy_text(std::exchange(content, {}));
  drop_mrcal_observations(text);
  if (trim(text).empty()) throw Error("{} is empty. Save the calibration again.", document.file);
  if (text.find('\0') != std::string::npos) {
    throw Error(
        "{} is binary, and none of .npy, .npz and .mat. Save the calibration as YAML or .npz.",
        document.file);
  }
  if (suits_opencv(text)) {
    parse_with_opencv(text, max_bytes, document);
  } else if (opens_with_section(text)) {
    const bool has_lists = contains(text, "= [") || contains(text, "=[");
    (has_lists ? parse_plain_text : parse_ini)(text, document);
  } else {
    parse_yaml_or_plain_text(text, document);
  }
  return document;
}

Documents load_documents(const std::vector<fs::path>& paths, std::size_t max_bytes) {
  Documents documents;
  for (const fs::path& path : paths) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) {
      documents.push_back(load_document(path, max_bytes));
      continue;
    }
    for (const fs::path& file : files_in(path)) {
      try {
        documents.push_back(load_document(file, max_bytes));
      } catch (const Error& failure) {
        if (!has_extension(file, general_extensions)) throw;
        log::warn("skipping a file: {}", failure.what());
      }
    }
  }
  add_camera_files(documents, max_bytes);
  return documents;
}

}  // namespace stereoscope
