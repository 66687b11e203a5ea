#include <stereoscope/stereoscope.hpp>

#include "apps/cli/command_line.hpp"
#include "base/log.hpp"
#include "compatibility/released.hpp"

namespace stereoscope::test {
namespace {

class ReleasedOptions : public testing::Test, public Folder {
 public:
  ~ReleasedOptions() override { log::set_level(log::Level::info); }

 protected:
  using Words = std::vector<std::string>;

  /// Calls `attempt` with the commands, and the option's words, for each spelling and value.
  static void for_each_use(const std::function<void(const Words&, const Words&)>& attempt) {
    std::size_t options = 0;
    for (const ReleasedSection& section : sections_of("options.txt")) {
      for (const Words& line : section.lines) {
        for (const std::string& name : words_in(line[0], ",")) {
          SCOPED_TRACE(name);
          if (line.size() == 1) attempt(section.heading, {name});
          for (std::size_t i = 1; i < line.size(); ++i) attempt(section.heading, {name, line[i]});
        }
        ++options;
      }
    }
    EXPECT_EQ(options, 69);
  }

  static void parse(const std::string& command, const Words& words) {
    std::vector<const char*> arguments{"stereoscope", command.c_str()};
    for (const std::string& word : words) arguments.push_back(word.c_str());
    if (!contains("maps list bench", command)) arguments.push_back("demo");
    EXPECT_TRUE(parse_command_line(static_cast<int>(arguments.size()), arguments.data()));
  }

  std::string config_with(const Words& option) {
    return write("c.toml", fmt::format("{} = {}\n", option[0].substr(2),
                                       option.size() == 1 ? "true" : '"' + option[1] + '"'));
  }
};

TEST_F(ReleasedOptions, EachHasAnEffectOnItsCommands) {
  std::string tried;
  for_each_use([&](const Words& commands, const Words& option) {
    // Every command takes an option's first value, and one command takes the others.
    const bool first = std::exchange(tried, option[0]) != option[0];
    for (const std::string& command : first ? commands : Words{commands[0]})
      EXPECT_THAT(log_of([&] { parse(command, option); }), Not(HasSubstr("no effect"))) << command;
  });
  EXPECT_THAT(log_of([] { parse("list", {"--depth", "8"}); }), HasSubstr("no effect"));
}

TEST_F(ReleasedOptions, EachMayComeFromAConfigFile) {
  for_each_use([&](const Words& commands, const Words& option) {
    if (!option[0].starts_with("--")) return;
    EXPECT_EQ(error_of([&] { parse(commands[0], {"--config", config_with(option)}); }), "no error");
  });
  parse("view",
        {"--config", write("c.toml", "White_Balance = [1.5, 2]\nbits = 12\nalpha = 0.5\n")});
  EXPECT_THAT(error_of([&] {
                parse("view", {"--config", config_with({"--bits", "99"})});
              }),
              HasSubstr("99"));
}

TEST_F(ReleasedOptions, TheLibraryTakesEach) {
  // The options are read before the source is looked for.
  const auto failure_with = [&](const Words& options) -> std::string {
    try {
      v1::Pipeline::open({path("absent.mcap")}, {.options = options});
    } catch (const std::runtime_error& failure) {
      return failure.what();
    }
    return "no error";
  };
  for_each_use([&](const Words& /*commands*/, const Words& option) {
    EXPECT_THAT(failure_with(option), HasSubstr("absent.mcap"));
  });
  EXPECT_THAT(failure_with({"--config", config_with({"--bits", "12"})}), HasSubstr("absent.mcap"));
  EXPECT_THAT(failure_with({"--bits", "99"}), Not(HasSubstr("absent.mcap")));
}

TEST_F(ReleasedOptions, HelpNamesEachAndEveryCommand) {
  const std::string help = run_stereoscope({"help", "all"}).out;
  for_each_use([&](const Words& commands, const Words& option) {
    EXPECT_THAT(help, HasSubstr(option[0]));
    for (const std::string& command : commands) EXPECT_THAT(help, HasSubstr(command));
  });
  EXPECT_EQ(run_stereoscope({"-h"}).out, run_stereoscope({"--help"}).out);
  EXPECT_THAT(run_stereoscope({"--version"}).out, has_pattern("^stereoscope [0-9.]+\n$"));
}

}  // namespace
}  // namespace stereoscope::test
