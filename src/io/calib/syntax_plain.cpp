// Rows of numbers, with or without names, as print, savetxt and MATLAB leave them.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "io/calib/syntax.hpp"

namespace stereoscope {
namespace {

using Row = std::vector<double>;

constexpr std::size_t max_plain_name = 128;

/// Calls `visit(line, number)` for each line, trimmed.
template <typename Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    visit(trim(line), number);
  }
}

bool has_between_digits(std::string_view text, char mark) {
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == mark && is_digit(text[i - 1]) && is_digit(text[i + 1])) return true;
  }
  return false;
}

bool has_decimal_commas(std::string_view text) {
  if (has_between_digits(text, '.') || !has_between_digits(text, ',')) return false;
  return std::ranges::none_of(split(text, " \t\n;[]"), [](std::string_view word) {
    return word.find(',') != word.rfind(',');
  });
}

/// From "640x480", but not from a matrix's "3x3".
Row size_in(std::string_view word) {
  const std::size_t cross = word.find('x');
  const std::optional<int> width = parse_number<int>(word.substr(0, cross));
  const std::optional<int> height = parse_number<int>(word.substr(cross + 1));
  return width > 9 && height > 9 ? Row{1.0 * *width, 1.0 * *height} : Row{};
}

/// Removes the numbers that `text` starts with, and the brackets and such among them.
Row take_numbers(std::string_view& text, bool decimal_commas) {
  const std::string_view gaps = decimal_commas ? " \t;[]()|\"'" : " \t;[]()|\"',";
  Row row;
  while (true) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(gaps)));
    const std::string_view word = text.substr(0, text.find_first_of(gaps));
    if (word.empty()) return row;
    if (const std::optional<double> number = parse_real(word)) {
      row.push_back(*number);
    } else if (const Row size = size_in(word); !size.empty()) {
      row.insert(row.end(), size.begin(), size.end());
    } else if (!(word == "x" && row.size() == 1) &&
               !is_one_of(word, "array np.array numpy.array np.float64 ...")) {
      return row;
    }
    text.remove_prefix(word.size());
  }
}

/// How many of the rows from `first` on are one value, where no brackets say.
std::size_t rows_of_value(const std::vector<Row>& rows, std::size_t first) {
  const std::size_t width = rows[first].size();
  const std::size_t most = width == 1 ? rows.size() : 4;
  std::size_t alike = 1;
  while (alike < most && first + alike < rows.size() && rows[first + alike].size() == width)
    ++alike;
  if (width == 1) return alike;
  if (width > 4 || width == 2 || alike < 3) return 1;
  // The fourth row of a transform or of OpenCV's Q.
  const bool square =
      width == 4 && alike == 4 && rows[first + 3][0] == 0 && rows[first + 3][1] == 0;
  return square ? 4 : 3;
}

class PlainText {
 public:
  PlainText(Document& document, bool decimal_commas)
      : document_(document), decimal_commas_(decimal_commas) {}

  void add_line(std::string_view line, int number) {
    line_ = number;
    if (line.starts_with('#') || line.starts_with('%') || line.starts_with("//")) {
      if (depth_ == 0) add_comment(line);
      return;
    }
    line = trim(line.substr(0, line.find_first_of("#%")));
    if (line.empty()) {
      if (depth_ == 0 && !rows_.empty()) finish();
      return;
    }
    std::string_view rest = line;
    const Row row = take_numbers(rest, decimal_commas_);
    if (rest.empty() || (!row.empty() && (depth_ > 0 || row.size() > 2))) {
      add_row(row);
    } else {
      add_named(line);
    }
    const bool continues = depth_ > 0;
    depth_ = std::max<std::ptrdiff_t>(
        0, depth_ + std::ranges::count(line, '[') - std::ranges::count(line, ']'));
    if (continues && depth_ == 0) finish();
  }

  /// Ends the value that is being read.
  void finish() {
    for (std::size_t first = 0; first < rows_.size();) {
      const std::size_t count = rows_of_value(rows_, first);
      std::string name = name_;
      if (name.empty() || first > 0)
        name += fmt::format("{}line {}", name.empty() ? "" : "/", lines_[first]);
      Entry& entry = add(name);
      for (const std::size_t end = first + count; first < end; ++first)
        entry.numbers.insert(entry.numbers.end(), rows_[first].begin(), rows_[first].end());
      if (count > 1) entry.shape = {count, entry.numbers.size() / count};
    }
    if (!rows_.empty()) name_.clear();
    rows_.clear();
    lines_.clear();
  }

 private:
  Entry& add(const std::string& name) {
    std::string key;
    for (const std::string& level : {camera_, section_}) key += level.empty() ? "" : level + '/';
    return document_.add(key + name);
  }

  void add_row(const Row& row) {
    if (row.empty()) return;
    if (depth_ > 0 && !rows_.empty()) {
      rows_.back().insert(rows_.back().end(), row.begin(), row.end());
    } else {
      rows_.push_back(row);
      lines_.push_back(line_);
    }
  }

  /// A comment names the rows below it, unless it is itself a row that was put aside.
  void add_comment(std::string_view line) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("#%/")));
    if (!has_between_digits(line, '.') && (name_.empty() || !rows_.empty() || commented_)) {
      start(line);
      commented_ = true;
    }
  }

  /// A name with no numbers of its own is a heading for those that follow.
  void start(std::string_view name) {
    constexpr std::string_view ornaments = " \t-=*:[]\"',;";
    name.remove_prefix(std::min(name.size(), name.find_first_not_of(ornaments)));
    name = name.substr(0, std::min(max_plain_name, name.find_last_not_of(ornaments) + 1));
    if (name.empty()) return;
    finish();
    const std::string heading = squash(name_);
    const bool names_camera = contains(heading, "left") || contains(heading, "right") ||
                              contains(heading, "stereo") || std::ranges::any_of(heading, is_digit);
    if (names_camera) {
      camera_ = name_;
      section_.clear();
    } else if (!name_.empty()) {
      section_ = name_;
    }
    name_ = name;
    if (contains(name, "[") && !contains(name, "]")) name_ += ']';
    depth_ = 0;
    commented_ = false;
  }

  /// "K = [1, 2]", "fx: 1, fy: 2", "K 1 2 3", "model: fisheye" or a heading.
  void add_named(std::string_view line) {
    if (line.find_first_of(":=") == std::string_view::npos) return add_unmarked(line);
    for (std::size_t mark = 0; (mark = line.find_first_of(":=")) != std::string_view::npos;) {
      start(line.substr(0, mark));
      line.remove_prefix(mark + 1);
      const Row row = take_numbers(line, decimal_commas_);
      if (!row.empty()) {
        if (is_one_of(line, "m cm mm")) name_ += fmt::format(" {}", line);
        add_row(row);
      } else if (!line.empty() && line.find_first_of(":=") == std::string_view::npos) {
        if (!name_.empty())
          add(name_).text = line.substr(0, std::min(max_plain_name, line.find('"')));
        name_.clear();
      }
    }
  }

  void add_unmarked(std::string_view line) {
    const std::size_t gap = std::min(line.size(), line.find_first_of(" \t,"));
    std::string_view rest = line.substr(gap);
    const Row row = take_numbers(rest, decimal_commas_);
    const bool heading = row.empty() || (row.size() == 1 && contains(squash(line), "cam"));
    start(heading ? line : line.substr(0, gap));
    if (!heading) add_row(row);
  }

  Document& document_;
  bool decimal_commas_;
  std::string camera_;   ///< The last heading that may name a camera.
  std::string section_;  ///< The last other one.
  std::string name_;
  bool commented_ = false;  ///< The name came from a comment.
  std::vector<Row> rows_;
  std::vector<int> lines_;  ///< Where each row starts.
  int line_ = 0;
  std::ptrdiff_t depth_ = 0;  ///< Of open brackets.
};

}  // namespace

bool may_be_plain_text(std::string_view text) {
  if (text.starts_with("%YAML") || contains(text, "!!") || trim(text).starts_with('{'))
    return false;
  const bool has_brackets = contains(text, "[");
  const bool has_colons = contains(text, ":");
  bool found = false;
  for_each_line(text, [&](std::string_view line, int /*number*/) {
    if (found || line.starts_with('#')) return;
    const std::size_t mark = line.find_first_of(":=");
    const bool marked = mark != std::string_view::npos;
    std::string_view values = marked ? line.substr(mark + 1) : line;
    if (!marked && !values.empty() && !is_digit(values[0]) &&
        !contains("+-[.", values.substr(0, 1)))
      values.remove_prefix(std::min(values.size(), values.find_first_of(" \t,")));
    // YAML has its commas within brackets.
    const bool yaml_list = contains(values, ",") && has_brackets && !contains(values, ";");
    const std::size_t count = take_numbers(values, false).size();
    found = (marked && line[mark] == '=' && count > 0) || (count > 1 && !yaml_list) ||
            (count == 1 && !marked && !has_colons);
  });
  return found;
}

void parse_plain_text(std::string_view text, Document& document) {
  document.free_form = true;
  PlainText reader(document, has_decimal_commas(text));
  for_each_line(text, [&](std::string_view line, int number) { reader.add_line(line, number); });
  reader.finish();
}

}  // namespace stereoscope
