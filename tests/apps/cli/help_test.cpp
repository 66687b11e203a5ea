#include <map>

#include "apps/cli/command_line.hpp"
#include "apps/cli/help.hpp"
#include "apps/cli/help_pages.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "capture/options/option_words.hpp"
#include "support/testing.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

TEST(Help, EachCommandListsTheReleasedOptionsThatAffectIt) {
  const std::map<std::string, std::string> flags_by_commands{
      {"view export record histogram check maps info list bench",
       "-h,--help --version --config --json -q,--quiet -v,--verbose"},
      {"view export record histogram check maps info bench", "--size"},
      {"view export record histogram check info",
       "--pixel-format --bayer --bits --packing --stride --offset --split --flip --rotate "
       "--exposure --gain --fps --region --trigger --set --pair --tolerance --topics"},
      {"view export record check maps info",
       "--calib --maps --alpha --lens-model --cameras --calib-keys --binning --crop --unit"},
      {"view export histogram bench", "--engine"},
      {"view export record histogram check bench", "--frames"},
      {"view export record",
       "--demosaic --no-rectify --black --white --white-balance --colour-matrix,--color-matrix "
       "--gamma --match-gain --rectify"},
      {"view export", "--stats --trace --layout --swap-eyes --mirror --convergence"},
      {"view export record maps", "--overwrite"},
      {"view",
       "--interop --vsync --window --full-screen --ui-scale --no-overlay --show --guides "
       "--histogram --screenshot --record"},
      {"view record", "--compression --keep-last --keep-memory --speed"},
      {"view export record histogram check", "--start"},
      {"export record maps", "-o,--output"},
      {"export", "--depth"},
      {"record", "--duration"},
      {"bench", "--suite --rows --seconds --flip-ms"},
  };
  for (const char* command :
       {"view", "export", "record", "histogram", "check", "maps", "info", "list", "bench"}) {
    const std::string help = run_stereoscope({command, "--help"}).out;
    EXPECT_THAT(help, Not(HasSubstr("  sources")));
    for (const auto& [commands, flags] : flags_by_commands) {
      for (const std::string_view flag : split(flags, " ")) {
        EXPECT_EQ(contains(help, "\n  " + std::string(flag) + ' '), contains(commands, command))
            << command << ' ' << flag;
      }
    }
  }
}

TEST(Help, DepthListsItsOwnOptionsAndThoseOfItsSource) {
  EXPECT_THAT(
      run_stereoscope({"depth", "--help"}).out,
      AllOf(HasSubstr("\n  --disparities "), HasSubstr("\n  --write "), HasSubstr("\n  --unit "),
            HasSubstr("\n  --bayer "), Not(HasSubstr("--no-rectify"))));
}

TEST(Help, TheFirstScreenFitsATerminalAndNoLineIsTooWide) {
  const std::string first = run_stereoscope({"--help"}).out;
  EXPECT_LT(std::ranges::count(first, '\n'), 24);
  for (const std::string& command : all_names<Command>())
    EXPECT_THAT(first, HasSubstr("\n  " + command + ' '));
  std::string all = first;
  for (const std::string& topic : help_topics()) all += help_text(topic);
  for (const std::string_view line : split(all, "\n")) EXPECT_LE(line.size(), 80) << line;
}

TEST(Help, AllHasEveryOptionAndACommandHasEachOfItsOwnOnce) {
  const auto count = [](const std::string& help, const OptionSpec& spec) {
    return std::ranges::count_if(split(help, "\n"), [&](std::string_view line) {
      return line.starts_with("  -") && split(line, " ").front() == spec.names;
    });
  };
  const std::string all = help_text("all");
  for (const OptionSpec& spec : option_table())
    EXPECT_EQ(count(all, spec), spec.key != "sources") << spec.key;
  for (const CommandPage& page : command_pages()) {
    const std::string help = help_text(name_of(page.command));
    SCOPED_TRACE(name_of(page.command));
    for (const std::string_view key : split(page.common_options, " "))
      EXPECT_NE(find_option(key), nullptr) << key;
    for (const OptionSpec& spec : option_table())
      EXPECT_EQ(count(help, spec), spec.key != "sources" && spec.affects(page.command)) << spec.key;
  }
}

TEST(Help, EachCommandStartsWithExamplesThatParse) {
  const Folder folder;
  const WorkingFolder here(folder.path());
  for (const Command command : all_values<Command>()) {
    const std::string help = help_text(name_of(command));
    const std::string start = help.substr(0, help.find("Common options:"));
    int examples = 0;
    for (const std::string_view line : split(start, "\n")) {
      if (!line.starts_with("  stereoscope ")) continue;
      SCOPED_TRACE(line);
      ++examples;
      const std::string lines = run({"sh", "-c", fmt::format("printf '%s\\n' {}", line)}).out;
      const std::vector<std::string_view> parts = split(lines, "\n");
      const std::vector<std::string> words(parts.begin(), parts.end());
      for (const auto& given : read_words(words).given) EXPECT_TRUE(given.first->affects(command));
      std::vector<const char*> arguments;
      arguments.reserve(words.size());
      for (const std::string& word : words) arguments.push_back(word.c_str());
      EXPECT_EQ(
          parse_command_line(static_cast<int>(arguments.size()), arguments.data()).value().command,
          command);
    }
    EXPECT_THAT(examples, testing::AnyOf(2, 3)) << name_of(command);
  }
}

TEST(Help, IsACommandUnlessASourceHasThatName) {
  Folder folder;
  const WorkingFolder here(folder.path());
  EXPECT_EQ(run_stereoscope({"help"}).out, help_text(""));
  EXPECT_EQ(run_stereoscope({"help", "depth"}).out, run_stereoscope({"depth", "-h"}).out);
  EXPECT_THAT(run_stereoscope({"help", "keys"}).out, HasSubstr("Pause or play"));
  folder.write("help", "P5 1 1 255 x");
  const auto sources_of = [](const std::vector<const char*>& words) {
    return parse_command_line(static_cast<int>(words.size()), words.data()).value().options.sources;
  };
  EXPECT_THAT(sources_of({"stereoscope", "help"}), ElementsAre("help"));
  EXPECT_THAT(sources_of({"stereoscope", "help", "right"}), ElementsAre("help", "right"));
  EXPECT_EQ(run_stereoscope({"help", "export"}).out, help_text("export"));
  for (const char* name : {"keys", "exprot"}) {
    folder.write(name, "P5 1 1 255 x");
    EXPECT_THAT(sources_of({"stereoscope", "help", name}), ElementsAre("help", name));
    EXPECT_THAT(sources_of({"stereoscope", name}), ElementsAre(name));
  }
}

TEST(Help, AMistypedWordGetsTheRightOneAndItsCommandsHelp) {
  Folder folder;
  const WorkingFolder here(folder.path());
  folder.write("rig.toml", "white_balanse = auto");
  const std::map<std::string, std::string> endings{
      {"exprot demo -o out", "Did you mean export? See `stereoscope --help`."},
      {"calib --help", "Did you mean calibrate? See `stereoscope --help`."},
      {"help chek", "Did you mean check? See `stereoscope --help`."},
      {"rectify a b", "'rectify' is not a command, a file or a folder. See `stereoscope --help`."},
      {"demo --fullscreen", "Did you mean --full-screen? See `stereoscope view --help`."},
      {"-q check demo --calibration=x", "Did you mean --calib? See `stereoscope check --help`."},
      {"export demo -overwrite", "Did you mean --overwrite? See `stereoscope export --help`."},
      {"info demo -bayr rggb", "Did you mean --bayer? See `stereoscope info --help`."},
      {"depth demo --zzz", "--zzz is not an option. See `stereoscope depth --help`."},
      {"demo --config rig.toml", "Did you mean white-balance? Write"},
      {"demo --layout anagliph", "did you mean anaglyph? Use one of"},
      {"demo --engine atuo", "did you mean auto? Use one of auto, "},
      {"demo --show panel,grahps", "did you mean graphs? Use any of"},
      {"demo --vsync sometimes", "'sometimes': use one of"}};
  for (const auto& [typed, ending] : endings) {
    const std::vector<std::string_view> words = split(typed, " ");
    const Outcome outcome = run_stereoscope({words.begin(), words.end()});
    EXPECT_EQ(outcome.status, 2) << typed;
    EXPECT_THAT(outcome.err, HasSubstr(ending)) << typed;
  }
  // Far from any command, so it is a missing file.
  EXPECT_EQ(run_stereoscope({"left", "right"}).status, 1);
}

}  // namespace
}  // namespace stereoscope::test
