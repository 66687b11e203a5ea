#include "apps/cli/output.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {
namespace {

std::string plain(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as our own reports
void append_outline(const Json& object, const std::string& indent, std::string& text) {
  for (const auto& item : object.items()) {
    const Json& value = item.value();
    if (value.empty() || (value.is_string() && plain(value).empty())) continue;
    std::string key = item.key();
    std::ranges::replace(key, '_', ' ');
    if (value.is_object()) {
      text += fmt::format("{}{}:\n", indent, key);
      append_outline(value, indent + "  ", text);
      continue;
    }
    std::vector<std::string> parts;
    for (const Json& part : value) parts.push_back(plain(part));
    text += fmt::format("{}{}: {}\n", indent, key, join(parts, ", "));
  }
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    if (errno == EPIPE) throw ReportedError();  // The reader has had enough, as `head` has.
    throw Error("cannot write to standard output: {}.", std::generic_category().message(errno));
  }
}

std::string to_outline(const Json& object) {
  std::string text;
  append_outline(object, "", text);
  return text;
}

}  // namespace stereoscope
