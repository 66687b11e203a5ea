#include "apps/start/recent_sources.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/log.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "capture/options/option_table.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/input_pipe.hpp"
#include "os/new_file.hpp"
#include "os/system.hpp"
#include "source/stored/demo.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t most_recent_sources = 8;

bool describes_source(const OptionSpec& spec) {
  using enum OptionGroup;
  return spec.is(OptionSpec::saved) && (spec.group == frames || spec.group == cameras ||
                                        spec.group == calibration || spec.group == replay);
}

/// Links stay, as a camera's stable name is one.
std::string from_any_folder(const std::string& source) {
  if (is_taken(source)) return normal_name(absolute_name(source)).string();
  if (source.starts_with('~') || expand_glob(source).empty()) return source;
  return (std::filesystem::path(escape_for_glob(std::filesystem::current_path())) / source)
      .string();
}

RecentSource recent_source_of(const Options& options) {
  RecentSource recent{transformed(options.sources, from_any_folder)};
  for (const OptionSpec& spec : option_table()) {
    if (!describes_source(spec) || !spec.is_given(options)) continue;
    const std::vector<std::string> texts = spec.texts(options);
    recent.options[spec.key] = spec.value.is_path ? transformed(texts, from_any_folder) : texts;
  }
  return recent;
}

}  // namespace

Options RecentSource::applied_to(Options base) const {
  base.sources = sources;
  for (const auto& [key, texts] : options) {
    const OptionSpec* spec = find_option(key);
    if (spec == nullptr || !describes_source(*spec))
      throw Error("--{} does not describe a source. Open it from the command line again.", key);
    for (const std::string& text : texts) spec->set(base, text);
  }
  return base;
}

std::string RecentSource::flags() const {
  std::vector<std::string> words;
  for (const auto& [key, texts] : options) {
    for (const std::string& text : texts) words.push_back(fmt::format("--{} {}", key, text));
  }
  return join(words, " ");
}

std::filesystem::path recent_sources_file() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_STATE_HOME", ""}, {"LOCALAPPDATA", ""}, {"HOME", ".local/state"}}) {
    const std::filesystem::path folder = environment_variable(variable);
    if (folder.is_absolute()) return folder / below / "stereoscope" / "recent.json";
  }
  return {};
}

std::vector<RecentSource> read_recent_sources(const std::filesystem::path& file) {
  constexpr std::size_t longest_file = 1 << 18;
  std::string text;
  log::try_quietly([&] { text = InputFile(file).read_some(0, longest_file); });
  std::vector<RecentSource> all;
  for (const nlohmann::json& entry : nlohmann::json::parse(text, nullptr, false)) {
    try {
      RecentSource recent;
      entry.at("sources").get_to(recent.sources);
      entry.at("options").get_to(recent.options);
      if (!recent.sources.empty() && all.size() < most_recent_sources) all.push_back(recent);
    } catch (const nlohmann::json::exception& damage) {
      log::debug("{}: {}", file.string(), damage.what());
    }
  }
  return all;
}

void remember_source(const std::filesystem::path& file, const Options& options) {
  if (file.empty() || std::ranges::any_of(options.sources, is_demo) ||
      std::ranges::any_of(options.sources, is_pipe))
    return;
  try {
    const RecentSource newest = recent_source_of(options);
    const auto has_password = [](const std::string& text) { return hide_passwords(text) != text; };
    if (std::ranges::any_of(newest.sources, has_password) || has_password(newest.flags())) return;
    std::vector<RecentSource> all = read_recent_sources(file);
    std::erase_if(all, [&](const RecentSource& old) { return old.sources == newest.sources; });
    all.insert(all.begin(), newest);
    all.resize(std::min(all.size(), most_recent_sources));
    nlohmann::json list;
    for (const RecentSource& recent : all)
      list.push_back({{"sources", recent.sources}, {"options", recent.options}});
    std::filesystem::create_directories(file.parent_path());
    write_file(file, list.dump(2) + '\n');
  } catch (const std::exception& failure) {
    log::debug("the source is not remembered: {}", failure.what());
  }
}

}  // namespace stereoscope
