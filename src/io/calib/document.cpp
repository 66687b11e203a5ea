#include "io/calib/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

std::vector<std::string> levels_of(std::string_view key) {
  std::vector<std::string> levels = transformed(split(key, "/."), squash);
  if (levels.empty()) levels.emplace_back();
  return levels;
}

}  // namespace

std::optional<double> parse_real(std::string_view word) {
  if (const auto plain = parse_number<double>(word)) return plain;
  std::string spelling = to_lower(word);
  std::ranges::replace(spelling, ',', '.');
  if (spelling.ends_with(".nan") || spelling.ends_with(".inf")) std::erase(spelling, '.');
  return parse_number<double>(spelling);
}

const std::vector<double>& Entry::expect(std::initializer_list<std::size_t> counts,
                                         std::string_view what) const {
  if (!problem.empty()) throw Error("{} {}. Correct it, or save the file again.", where(), problem);
  if (std::ranges::find(counts, count()) == counts.end()) {
    throw Error("{} has {} numbers, and {} needs {}. Correct it, or save the file again.", where(),
                count(), what, fmt::join(counts, " or "));
  }
  // The bound keeps later arithmetic finite.
  if (!std::ranges::all_of(numbers, [](double value) { return std::abs(value) < 1e15; })) {
    throw Error("{} holds NaN or an absurd value: the calibration failed. Calibrate again.",
                where());
  }
  return numbers;
}

Entry& Document::add(std::string key) {
  // Each key repeats the levels above it, so a small file can have a great length of them.
  constexpr std::size_t max_key_bytes = 100 * max_entries;
  key_bytes += key.size();
  if (entries.size() == max_entries || key_bytes > max_key_bytes) refuse_many_keys(*this);
  Entry& entry = entries.emplace_back();
  entry.file = file;
  entry.path = levels_of(key);
  entry.key = std::move(key);
  return entry;
}

const Entry* Document::find(std::string_view key) const {
  const std::vector<std::string> path = levels_of(key);
  const Entry* found = nullptr;
  for (const Entry& entry : entries) {
    if (entry.path != path) continue;
    if (found != nullptr) check_agreement(*found, entry);
    found = &entry;
  }
  return found;
}

const Entry& Document::require(std::string_view key) const {
  const Entry* entry = find(key);
  if (entry == nullptr) throw Error("{} lacks the key {}. Give the whole file.", file, key);
  return *entry;
}

bool agree(const Entry& first, const Entry& second) {
  const auto close = [](double a, double b) {
    return !(std::abs(a - b) > 1e-5 * std::max(1.0, std::abs(a)));
  };
  return first.problem.empty() == second.problem.empty() &&
         std::ranges::equal(first.numbers, second.numbers, close);
}

void check_agreement(const Entry& first, const Entry& second) {
  if (agree(first, second)) return;
  throw Error("{} and {} give different values for one thing. Keep only the right one.",
              first.where(), second.where());
}

void append_numbers(Entry& entry, std::string_view text) {
  for (const std::string_view word : split(text, " \t\n")) {
    if (const auto number = parse_real(word)) {
      entry.numbers.push_back(*number);
    } else if (entry.problem.empty()) {
      entry.problem = fmt::format("holds \"{:.40}\" where a number belongs", word);
    }
  }
}

void refuse_nesting(const Document& document) {
  throw Error("{} nests more than {} levels deep, which no calibration needs. Check the path.",
              document.file, max_nesting);
}

void refuse_many_keys(const Document& document) {
  throw Error(
      "{} has more than {} keys, or very long ones, which no calibration needs. Check the path.",
      document.file, max_entries);
}

std::string file_names(const Documents& documents) {
  return join(transformed(documents, &Document::file), ", ");
}

}  // namespace stereoscope
