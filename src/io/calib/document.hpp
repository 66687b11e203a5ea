#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A calibration file of any syntax, flattened to named values.
namespace stereoscope {

inline constexpr std::size_t max_calibration_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_table_file_bytes = std::size_t{1} << 30;
inline constexpr int max_nesting = 32;
inline constexpr std::size_t max_entries = 50'000;

/// An array's numbers by their index, last axis fastest.
using NumberAt = std::function<double(std::size_t)>;

struct Entry {
  std::string file;
  std::string key;                ///< As written, with "/" between levels.
  std::vector<std::string> path;  ///< The key's levels, each squashed. Never empty.
  std::vector<double> numbers;
  std::vector<std::size_t> shape;
  bool integers = false;  ///< The file declares a whole-number type.
  int item_bytes = 0;     ///< Of a NumPy array.
  std::string text;       ///< A lone value, as written.
  std::string problem;    ///< Why this is not a list of numbers, if it is not.
  /// A large NumPy array leaves `numbers` empty, and is unpacked only if it is wanted.
  std::size_t packed_count = 0;
  std::function<NumberAt()> unpack;

  [[nodiscard]] std::size_t count() const { return numbers.size() + packed_count; }
  /// The same key with other numbers, for a value that the file has in another form.
  [[nodiscard]] Entry with(std::vector<double> others) const {
    return {file, key, path, std::move(others)};
  }
  /// "FILE: KEY", to start a message.
  [[nodiscard]] std::string where() const { return file + ": " + key; }
  /// Throws unless there are as many finite numbers as one of `counts`. `what` is what they mean.
  [[nodiscard]] const std::vector<double>& expect(std::initializer_list<std::size_t> counts,
                                                  std::string_view what) const;
  [[nodiscard]] double scalar() const { return expect({1}, "this key").front(); }
};

struct Document {
  std::string file;
  std::vector<Entry> entries;
  std::size_t key_bytes = 0;
  bool free_form = false;  ///< Plain text or MATLAB's: its names follow no convention of OpenCV.

  Entry& add(std::string key);
  /// The entry with this key, in any letter case or punctuation; null if there is none.
  [[nodiscard]] const Entry* find(std::string_view key) const;
  [[nodiscard]] const Entry& require(std::string_view key) const;
};

using Documents = std::vector<Document>;

/// Whether their numbers differ by no more than rounding.
bool agree(const Entry& first, const Entry& second);
/// Throws unless two entries that mean the same thing agree.
void check_agreement(const Entry& first, const Entry& second);

/// With a decimal point or comma, or as YAML's .nan and .inf.
std::optional<double> parse_real(std::string_view word);

/// Adds the numbers in `text`, which blanks separate, so a comma can only be a decimal one.
void append_numbers(Entry& entry, std::string_view text);

[[noreturn]] void refuse_nesting(const Document& document);
[[noreturn]] void refuse_many_keys(const Document& document);

/// The files' names, for a message.
std::string file_names(const Documents& documents);

}  // namespace stereoscope
