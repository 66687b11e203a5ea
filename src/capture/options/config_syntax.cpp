#include "capture/options/config_syntax.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

constexpr std::string_view no_break_space = "\u00A0";

/// Only ever one string or number: toml++ overflows the stack on a deep key.
std::optional<toml::table> parse_scalar(std::string_view source) {
  try {
    return toml::parse(fmt::format("value = {}", source));
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

/// In "C:\new" or "\\server\new", nobody means a line break.
bool is_windows_path(std::string_view content) {
  if (content.size() <= 3) return false;
  return content.starts_with(R"(\\)") ? std::isalnum(static_cast<unsigned char>(content[2])) != 0
                                      : content.substr(1, 2) == ":\\" && content[3] != '\\';
}

class Scanner {
 public:
  Scanner(std::string file, std::string_view text) : file_(std::move(file)), rest_(text) {}

  std::vector<ConfigEntry> entries() {
    std::vector<ConfigEntry> entries;
    std::string table;
    while (skip_empty_lines(), !rest_.empty()) {
      entry_line_ = line_;
      if (take("[")) {
        table = trim(advance(rest_.find_first_of("]\n")));
        if (!take("]")) fail("a ] is missing");
        table = to_lower(table) == "default" ? "" : table.substr(0, longest_key) + '.';
      } else {
        entries.push_back(entry(table));
      }
      if (!at_line_end()) fail("there is more after the value. Put all of the value in quotes");
    }
    return entries;
  }

 private:
  /// Enough for a message to show which key is meant.
  static constexpr std::size_t longest_key = 60;

  [[nodiscard]] std::string place() const { return fmt::format("{}, line {}", file_, entry_line_); }
  [[noreturn]] void fail(std::string_view why) const { throw UsageError("{}: {}", place(), why); }

  std::string_view advance(std::size_t count) {
    const std::string_view passed = rest_.substr(0, count);
    line_ += std::ranges::count(passed, '\n');
    rest_.remove_prefix(passed.size());
    return passed;
  }

  bool take(std::string_view token) {
    return rest_.starts_with(token) && !advance(token.size()).empty();
  }

  [[nodiscard]] bool at_any(std::string_view marks) const {
    return !rest_.empty() && contains(marks, rest_.substr(0, 1));
  }

  /// Gives whether there were any.
  bool skip_blanks() {
    const std::size_t before = rest_.size();
    while (take(" ") || take("\t") || take(no_break_space)) {
    }
    return rest_.size() < before;
  }

  /// Passes blanks and a comment.
  bool at_line_end() {
    skip_blanks();
    if (at_any("#;")) advance(rest_.find('\n'));
    return rest_.empty() || at_any("\n");
  }

  void skip_empty_lines() {
    while (at_line_end() && take("\n")) {
    }
  }

  ConfigEntry entry(const std::string& table) {
    const std::string key =
        at_any("\"'") ? quoted().text : tidy_text(advance(rest_.find_first_of("=#;\n")));
    ConfigEntry entry{place(), table + std::string(trim(key).substr(0, longest_key))};
    skip_blanks();
    if (!take("=")) return entry;
    if (at_line_end()) {
      entry.items.emplace_back();
    } else if (at_any("[")) {
      read_array(entry);
    } else {
      read_line(entry);
    }
    return entry;
  }

  void read_line(ConfigEntry& entry) {
    const char* start = rest_.data();
    while (true) {
      entry.items.push_back(item(false));
      const std::string_view so_far(start, rest_.data());
      skip_blanks();
      take(",");
      if (!at_line_end()) continue;
      if (std::ranges::none_of(entry.items, &ConfigItem::quoted))
        entry.whole = trim(tidy_text(so_far));
      return;
    }
  }

  void read_array(ConfigEntry& entry) {
    entry.array = true;
    std::size_t depth = 0;
    bool separated = true;
    while (true) {
      if (take("]")) {
        if (--depth == 0) return;
        separated = false;
      } else if (!separated && take(",")) {
        separated = true;
      } else if (!separated || rest_.empty()) {
        fail("a ] or a comma is missing in the array that starts here");
      } else if (take("[")) {
        ++depth;
      } else {
        // A matrix's rows may end as in MATLAB.
        separated = entry.items.emplace_back(item(true)).text.ends_with(';');
      }
      skip_empty_lines();
    }
  }

  ConfigItem item(bool in_array) {
    if (at_any("{")) fail("no option takes a {table}. Put text that starts with { in quotes");
    if (rest_.starts_with("\u201C") || rest_.starts_with("\u2018") || rest_.starts_with("\u201E"))
      fail("these quotes are curly. Use straight ones");
    if (at_any(",")) fail("a value is missing before a comma");
    ConfigItem item = at_any("\"'`") ? quoted() : unquoted(in_array);
    if (contains(item.text, "\uFFFD")) fail("this is not Unicode text. Save the file as UTF-8");
    return item;
  }

  ConfigItem unquoted(bool in_array) {
    const char* start = rest_.data();
    ConfigItem item;
    for (std::size_t brackets = 0; !rest_.empty(); advance(1)) {
      const bool after_blank = skip_blanks();
      if (after_blank && at_any(";")) {
        // Before a number, it may end a matrix's row.
        const std::size_t next = rest_.find_first_not_of(" \t", 1);
        if (next == std::string_view::npos || !contains("0123456789+-.", rest_.substr(next, 1)))
          break;
        item.doubtful_end = true;
      }
      if (at_any("#") && !after_blank) item.doubtful_end = true;
      if (rest_.empty() || at_any(",#\n") || (after_blank && at_any("\"'"))) break;
      if (at_any("[")) ++brackets;
      if (in_array && at_any("]") && brackets-- == 0) break;
    }
    item.text = trim(tidy_text({start, rest_.data()}));
    return item;
  }

  /// Just past the quotes that close the string, or 0.
  [[nodiscard]] std::size_t string_end(std::string_view quotes, bool escapes) const {
    for (std::size_t at = quotes.size(); at < rest_.size(); ++at) {
      if (rest_.substr(at).starts_with(quotes))
        return quotes.size() == 1 ? at + 1
                                  : std::min(rest_.find_first_not_of(quotes, at), rest_.size());
      if (rest_[at] == '\n' && quotes.size() == 1) break;
      if (rest_[at] == '\\' && escapes) ++at;
    }
    return 0;
  }

  ConfigItem quoted() {
    const bool triple = rest_.starts_with(std::string(3, rest_.front()));
    const std::string_view quotes = rest_.substr(0, triple ? 3 : 1);
    const std::size_t end = is_windows_path(rest_.substr(1)) ? 0 : string_end(quotes, at_any("\""));
    if (const std::optional<toml::table> parsed = parse_scalar(rest_.substr(0, end))) {
      advance(end);
      return {(*parsed)["value"].value_or(std::string()), true};
    }
    // Backslashes that TOML does not allow are those of a path.
    const std::size_t plain_end = triple ? 0 : string_end(quotes, false);
    if (plain_end == 0) fail(fmt::format("the text after {0} has no closing {0}", quotes));
    return {std::string(advance(plain_end).substr(1, plain_end - 2)), true};
  }

  std::string file_;
  std::string_view rest_;
  std::ptrdiff_t line_ = 1;
  std::ptrdiff_t entry_line_ = 1;
};

}  // namespace

std::vector<ConfigEntry> read_config(const std::filesystem::path& path) {
  constexpr std::size_t longest = 1 << 20;
  const InputFile file(path);
  const std::string text = decode_text(file.read_some(0, longest));
  if (file.size() > longest || contains(text, {"\0", 1}))
    throw Error("{} is not a TOML file of at most 1 MiB. Check --config.", file.name());
  return Scanner(file.name(), text).entries();
}

std::string plain_number(const std::string& text) {
  if (text.find_first_not_of("0123456789abcdefABCDEFxo_+-.") != std::string::npos) return text;
  const std::optional<toml::table> parsed = parse_scalar(text);
  if (!parsed || !(*parsed)["value"].is_number()) return text;
  if (const auto* whole = (*parsed)["value"].as_integer()) return std::to_string(whole->get());
  std::string digits = text;
  std::erase(digits, '_');
  return digits;
}

}  // namespace stereoscope
