#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/calib/document.hpp"

// From files to documents. The syntax is found from the content, never from the name.
namespace stereoscope {

/// Reads each file, and the calibration files in each folder. None may unpack past `max_bytes`.
Documents load_documents(const std::vector<std::filesystem::path>& paths, std::size_t max_bytes);

Document parse_document(std::string name, std::string content, std::size_t max_bytes);

/// From gzip or zlib. With the bytes that a file has `already` given, none past `max_bytes`.
std::string decompress(std::string_view packed, std::string_view name, std::size_t max_bytes,
                       std::size_t already = 0);

// One for each syntax. Text has no byte order mark, and lines end in "\n".
void parse_yaml_or_json(std::string_view text, Document& document);
/// XML, and the YAML or JSON that only OpenCV's own parser suits.
void parse_with_opencv(std::string_view text, std::size_t max_bytes, Document& document);
void parse_ini(std::string_view text, Document& document);
/// Whether it has numbers laid out as neither YAML nor JSON has them.
bool may_be_plain_text(std::string_view text);
void parse_plain_text(std::string_view text, Document& document);
/// Only in a build with matio.
void parse_mat(std::string_view content, std::size_t max_bytes, Document& document);
// These two keep the content, for the arrays that they leave packed.
void parse_npy(std::string content, std::string key, Document& document);
void parse_npz(std::string content, std::size_t max_bytes, Document& document);

}  // namespace stereoscope
