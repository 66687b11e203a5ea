// No shell on Windows expands patterns, and FindFirstFile knows neither [] nor {}, nor * in a
// folder's name. It also matches short names, so that *.tif would find a.tiff.
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/new_file.hpp"
#include "os/system.hpp"
#include "os/windows/win32.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t nowhere = std::wstring_view::npos;
constexpr std::wstring_view separators = L"\\/";

/// The place of the bracket that closes a set which opens at `start`; `nowhere` if none does.
std::size_t end_of_set(std::wstring_view pattern, std::size_t start) {
  if (pattern[start] != L'[') return nowhere;
  const bool negated = pattern.find_first_of(L"!^", start + 1) == start + 1;
  return pattern.find(L']', start + (negated ? 3 : 2));
}

bool is_in_set(std::wstring_view set, wchar_t letter) {
  const bool negated = set.starts_with(L'!') || set.starts_with(L'^');
  bool found = false;
  for (std::size_t i = negated ? 1 : 0; i < set.size(); ++i) {
    const wchar_t first = set[i];
    if (i + 2 < set.size() && set[i + 1] == L'-') i += 2;
    found = found || (letter >= first && letter <= set[i]);
  }
  return found != negated;
}

bool matches(std::wstring_view pattern, std::wstring_view name) {
  if (name.starts_with(L'.') && !pattern.starts_with(L'.')) return false;
  std::size_t at = 0;
  std::size_t after_star = nowhere;
  std::size_t star_takes_until = 0;
  for (std::size_t i = 0; i < name.size();) {
    if (at < pattern.size() && pattern[at] == L'*') {
      after_star = ++at;
      star_takes_until = i;
      continue;
    }
    const std::size_t end = at < pattern.size() ? end_of_set(pattern, at) : nowhere;
    if (end != nowhere ? is_in_set(pattern.substr(at + 1, end - at - 1), name[i])
                       : at < pattern.size() && (pattern[at] == L'?' || pattern[at] == name[i])) {
      at = (end != nowhere ? end : at) + 1;
      ++i;
      continue;
    }
    if (after_star == nowhere) return false;
    at = after_star;
    i = ++star_takes_until;
  }
  return pattern.find_first_not_of(L'*', at) == nowhere;
}

std::wstring in_lower_case(std::wstring text) {
  CharLowerBuffW(text.data(), static_cast<DWORD>(text.size()));
  return text;
}

void end_search(HANDLE search) noexcept { FindClose(search); }

/// `folder` is empty, or ends in a separator.
std::vector<std::wstring> names_in(const std::wstring& folder) {
  WIN32_FIND_DATAW entry{};
  HANDLE first = FindFirstFileW(win32::long_name(folder + L'*').c_str(), &entry);
  if (first == INVALID_HANDLE_VALUE) return {};
  const UniqueHandle<HANDLE, end_search> search(first);
  std::vector<std::wstring> names;
  do {
    const std::wstring name = entry.cFileName;
    if (name != L"." && name != L"..") names.push_back(name);
  } while (FindNextFileW(search.get(), &entry) != 0);
  return names;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each folder of the pattern
void add_matches(const std::wstring& start, std::wstring_view rest,
                 std::vector<std::filesystem::path>& paths) {
  const std::size_t wild = rest.find_first_of(L"*?[");
  if (wild == nowhere) {
    const std::wstring whole = start + std::wstring(rest);
    if (is_taken(whole)) paths.emplace_back(whole);
    return;
  }
  const std::size_t first = rest.find_last_of(L"\\/:", wild) + 1;
  const std::size_t end = std::min(rest.find_first_of(separators, wild), rest.size());
  const std::wstring folder = start + std::wstring(rest.substr(0, first));
  const std::wstring pattern = in_lower_case(std::wstring(rest.substr(first, end - first)));
  for (const std::wstring& name : names_in(folder)) {
    if (matches(pattern, in_lower_case(name))) add_matches(folder + name, rest.substr(end), paths);
  }
}

/// Each choice of the first braces, in place of them. Empty if there are none.
std::vector<std::wstring> choices_in(const std::wstring& pattern) {
  std::vector<std::size_t> borders;
  int depth = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (const std::size_t end = end_of_set(pattern, i); end != nowhere) i = end;
    if (pattern[i] == L'{' ? depth++ == 0 : pattern[i] == L',' && depth == 1) borders.push_back(i);
    if (pattern[i] != L'}' || depth == 0) continue;
    if (--depth > 0) continue;
    borders.push_back(i);
    std::vector<std::wstring> choices;
    for (std::size_t k = 1; k < borders.size(); ++k) {
      choices.push_back(pattern.substr(0, borders.front()) +
                        pattern.substr(borders[k - 1] + 1, borders[k] - borders[k - 1] - 1) +
                        pattern.substr(i + 1));
    }
    return choices;
  }
  return {};
}

// NOLINTNEXTLINE(misc-no-recursion): once for each pair of braces
void expand(const std::wstring& pattern, std::vector<std::filesystem::path>& paths) {
  if (const std::vector<std::wstring> choices = choices_in(pattern); !choices.empty()) {
    for (const std::wstring& choice : choices) expand(choice, paths);
  } else if (pattern.substr(0, pattern.find_first_of(separators)) == L"~") {
    add_matches(win32::to_wide(environment_variable("USERPROFILE")), pattern.substr(1), paths);
  } else {
    const std::size_t prefix = pattern.starts_with(LR"(\\?\)") ? 4 : 0;
    add_matches(pattern.substr(0, prefix), pattern.substr(prefix), paths);
  }
}

}  // namespace

std::vector<std::filesystem::path> expand_glob(const std::string& pattern) {
  std::vector<std::filesystem::path> paths;
  expand(win32::to_wide(pattern), paths);
  return paths;
}

std::string escape_for_glob(const std::filesystem::path& path) {
  std::string pattern;
  for (const char letter : path.string()) {
    // No name has * or ?.
    const bool special = contains("[{}", {&letter, 1}) || (letter == '~' && pattern.empty());
    pattern += special ? std::string{'[', letter, ']'} : std::string(1, letter);
  }
  return pattern;
}

}  // namespace stereoscope
