// MATLAB's .mat, versions 5 to 7, through matio.
#include <matio.h>

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/unique_handle.hpp"
#include "io/calib/syntax.hpp"
#include "os/temporary_file.hpp"

namespace stereoscope {
namespace {

void close_mat(mat_t* file) noexcept { Mat_Close(file); }
void free_variable(matvar_t* variable) noexcept { Mat_VarFree(variable); }

constexpr std::size_t mat_header_bytes = 128;
constexpr std::string_view matlab_export_line =
    "[K1,D1,K2,D2,R,T] = stereoParametersToOpenCV(stereoParams); unit = stereoParams.WorldUnits; "
    "save('stereo.mat','K1','D1','K2','D2','R','T','unit','-v7')";

[[noreturn]] void refuse_damaged_mat(const Document& document) {
  throw Error("{} is a damaged .mat file. Copy or save it again.", document.file);
}

/// matio recurses and allocates as a file tells it to, so the file is measured first.
class MatSurvey {
 public:
  MatSurvey(const Document& document, std::size_t max_bytes)
      : document_(document), max_bytes_(max_bytes) {}

  // NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
  void walk(std::string_view elements, int depth) {
    if (depth > max_nesting) refuse_nesting(document_);
    const std::size_t bytes = elements.size();
    for (int position = 0; !elements.empty(); ++position) {
      const auto [type, data] = take_element(elements);
      if (type == MAT_T_COMPRESSED && depth == 0) {
        const std::string plain = decompress(data, document_.file, max_bytes_, unpacked_);
        unpacked_ += plain.size();
        walk(plain, 1);
      } else if (type == MAT_T_MATRIX) {
        if (++arrays_ > max_entries) refuse_many_keys(document_);
        walk(data, depth + 1);
      } else if (type == MAT_T_UINT32 && position == 0) {
        const std::uint32_t kind = word_at(data, 0) & 0xFF;
        has_object = has_object || kind == MAT_C_OBJECT || kind == MAT_C_OPAQUE;
        if (kind == MAT_C_SPARSE) return;
      } else if (type == MAT_T_INT32 && position == 1) {
        double count = 1;
        for (std::size_t at = 0; at < data.size(); at += 4) count *= word_at(data, at);
        if (!(count <= static_cast<double>(bytes))) refuse_damaged_mat(document_);
      }
    }
  }

  bool has_object = false;

 private:
  [[nodiscard]] std::uint32_t word_at(std::string_view bytes, std::size_t at) const {
    std::uint32_t word = 0;
    if (at + sizeof word > bytes.size()) refuse_damaged_mat(document_);
    std::memcpy(&word, bytes.data() + at, sizeof word);
    return word;
  }

  std::pair<std::uint32_t, std::string_view> take_element(std::string_view& elements) const {
    const std::uint32_t tag = word_at(elements, 0);
    // Up to four bytes of data share their tag's eight.
    const bool small = tag >> 16 != 0;
    const std::size_t start = small ? 4 : 8;
    const std::size_t length = small ? tag >> 16 : word_at(elements, 4);
    if (start + length > elements.size()) refuse_damaged_mat(document_);
    const std::string_view data = elements.substr(start, length);
    const std::size_t padded =
        tag == MAT_T_COMPRESSED ? start + length : (start + length + 7) / 8 * 8;
    elements.remove_prefix(std::min(elements.size(), padded));
    return {tag & 0xFFFF, data};
  }

  const Document& document_;
  std::size_t max_bytes_;
  std::size_t unpacked_ = 0;
  std::size_t arrays_ = 0;
};

template <typename Number>
std::vector<double> stored_as(const matvar_t& variable) {
  const auto* first = static_cast<const Number*>(variable.data);
  const std::size_t count = variable.nbytes / sizeof(Number);
  return {first, first + count};
}

/// Column after column.
std::vector<double> stored_numbers(const matvar_t& variable) {
  switch (variable.data_type) {
    case MAT_T_DOUBLE: return stored_as<double>(variable);
    case MAT_T_SINGLE: return stored_as<float>(variable);
    case MAT_T_INT64:
    case MAT_T_UINT64: return stored_as<std::int64_t>(variable);
    case MAT_T_INT32:
    case MAT_T_UINT32: return stored_as<std::int32_t>(variable);
    case MAT_T_INT16: return stored_as<std::int16_t>(variable);
    case MAT_T_UINT16:
    case MAT_T_UTF16: return stored_as<std::uint16_t>(variable);
    case MAT_T_UINT8:
    case MAT_T_UTF8: return stored_as<std::uint8_t>(variable);
    default: return {};
  }
}

void add_mat_array(const matvar_t& variable, Entry& entry) {
  // More than any matrix of a calibration has.
  constexpr std::size_t most_bytes = 64 * sizeof(double);
  if (variable.nbytes > most_bytes || variable.rank != 2 || variable.isComplex != 0) return;
  const std::vector<double> stored = stored_numbers(variable);
  const std::size_t rows = variable.dims[0];
  const std::size_t columns = variable.dims[1];
  if (variable.class_type == MAT_C_CHAR) {
    for (const double code : stored)
      entry.text += code >= ' ' && code <= '~' ? static_cast<char>(code) : '?';
  } else if (stored.size() == rows * columns) {
    if (stored.size() > 1) entry.shape = {rows, columns};
    for (std::size_t i = 0; i < stored.size(); ++i)
      entry.numbers.push_back(stored[i % columns * rows + i / columns]);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the survey has bounded the depth
void add_variable(matvar_t* variable, const std::string& key, Document& document) {
  if (variable == nullptr || variable->data == nullptr) return;
  const matio_classes kind = variable->class_type;
  if (kind == MAT_C_CHAR || (kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64))
    return add_mat_array(*variable, document.add(key));
  if (kind != MAT_C_STRUCT && kind != MAT_C_CELL) return;
  const std::size_t fields = kind == MAT_C_STRUCT ? Mat_VarGetNumberOfFields(variable) : 1;
  const std::size_t count = variable->nbytes / sizeof(matvar_t*);
  for (std::size_t i = 0; fields > 0 && i < count; ++i) {
    std::string inner = count > fields ? fmt::format("{}/{}", key, i / fields) : key;
    matvar_t* part = static_cast<matvar_t**>(variable->data)[i];
    if (kind == MAT_C_STRUCT && part != nullptr && part->name != nullptr)
      inner += fmt::format("/{}", part->name);
    add_variable(part, inner, document);
  }
}

}  // namespace

void parse_mat(std::string_view content, std::size_t max_bytes, Document& document) {
  if (content.size() < mat_header_bytes) refuse_damaged_mat(document);
  if (content.substr(mat_header_bytes - 4, 4) != std::string_view("\0\1IM", 4)) {
    throw Error(
        "{} is a .mat file of version 7.3, or a big-endian one. In MATLAB, save it again with "
        "'-v7'; for a stereoParameters object, run: {}",
        document.file, matlab_export_line);
  }
  MatSurvey survey(document, max_bytes);
  survey.walk(content.substr(mat_header_bytes), 0);

  // matio would print its complaints. Its callback's type differs between versions.
  [[maybe_unused]] static const int silenced = Mat_LogInitFunc("", [](int, auto*) {});
  // matio reads only files.
  TemporaryFile copy(TemporaryFile::Reader::library);
  copy.append(content);
  const UniqueHandle<mat_t*, close_mat> file(Mat_Open(copy.path().c_str(), MAT_ACC_RDONLY));
  if (!file) refuse_damaged_mat(document);
  document.free_form = true;
  while (const UniqueHandle<matvar_t*, free_variable> variable{Mat_VarReadNext(file.get())}) {
    if (const char* name = variable.get()->name) add_variable(variable.get(), name, document);
  }
  const auto is_matrix = [](const Entry& entry) { return entry.count() == 9; };
  if (survey.has_object && std::ranges::none_of(document.entries, is_matrix)) {
    throw Error("{} holds a saved object, which only MATLAB can read. Load it there and run: {}",
                document.file, matlab_export_line);
  }
}

}  // namespace stereoscope
