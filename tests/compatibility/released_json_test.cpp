#include <nlohmann/json.hpp>

#include "base/optional_parts.hpp"
#include "compatibility/released.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

std::string type_of(const nlohmann::json& value) {
  return value.is_number_integer() ? "integer" : value.type_name();
}

/// Replaces the first {a,b} or *, until one value is named.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the path
void expect_key(const nlohmann::json& json, const std::string& path, const std::string& types) {
  const std::size_t open = path.find_first_of("{*");
  if (open == std::string::npos) {
    const nlohmann::json::json_pointer pointer(path);
    ASSERT_TRUE(json.contains(pointer)) << path;
    EXPECT_THAT(words_in(types, "|"), testing::Contains(type_of(json.at(pointer)))) << path;
    return;
  }
  const bool is_list = path[open] == '*';
  const std::size_t close = is_list ? open : path.find('}', open);
  std::vector<std::string> choices;
  if (is_list) {
    const nlohmann::json list =
        json.value(nlohmann::json::json_pointer(path.substr(0, open - 1)), nlohmann::json());
    ASSERT_TRUE(list.is_array() && !list.empty()) << path;
    choices = {"0", std::to_string(list.size() - 1)};
  } else {
    choices = words_in(path.substr(open + 1, close - open - 1), ",");
  }
  for (const std::string& choice : choices)
    expect_key(json, path.substr(0, open) + choice + path.substr(close + 1), types);
}

TEST(ReleasedJson, EveryKeyIsStillThereWithItsType) {
  SKIP_FOR(display_problem());
  Folder folder;
  for (const std::string& file : {in_tests("fixtures/version-1.mcap"),
                                  in_tests("fixtures/version-1-rig.yml"), released("maps.npz")})
    folder.write(std::filesystem::path(file).filename().string(), read_file(file));
  for (const char* name : {"left.pgm", "right.pgm"})
    folder.write(name, Samples::noise({{32, 24}}).pgm());

  const std::vector<ReleasedSection> runs = sections_of("json_keys.txt");
  ASSERT_FALSE(runs.empty());
  for (auto [words, keys] : runs) {
    const std::string command = join(words, " ");
    SCOPED_TRACE(command);
    if (contains(command, "aravis:") && !why_missing(OptionalPart::aravis).empty()) continue;
    words.insert(words.begin(), {"env", "-C", folder.path(), program()});
    const Outcome outcome = run(words);
    ASSERT_EQ(outcome.status, contains(command, "left.pgm left.pgm") ? 3 : 0) << outcome.err;
    std::vector texts{outcome.out};
    if (contains(command, "--stats")) texts.push_back(read_file(folder.path("stats.json")));
    for (const std::string& text : texts) {
      const nlohmann::json json = nlohmann::json::parse(text);
      for (const std::vector<std::string>& key : keys) expect_key(json, key.at(0), key.at(1));
    }
  }
}

}  // namespace
}  // namespace stereoscope::test
