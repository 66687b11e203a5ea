#include <nlohmann/json.hpp>

#include "apps/bench/bench.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/output.hpp"
#include "base/log.hpp"

namespace stereoscope {
namespace {

std::string to_table(const bench::Result& result) {
  std::string text = result.device + '\n';
  std::string heading;
  for (const bench::Row& row : result.rows) {
    std::string names = fmt::format("\n{:<32}", to_string(row.size));
    std::string values = fmt::format("{:<32}", row.name);
    for (const bench::Figure& figure : row.figures) {
      const std::size_t width = std::max<std::size_t>(figure.name.size(), 9) + 2;
      names += fmt::format("{:>{}}", figure.name, width);
      values += fmt::format("{:>{}.3f}", figure.value, width);
    }
    if (std::exchange(heading, names) != names) text += names + '\n';
    text += values + '\n';
  }
  return text;
}

Json to_json(const bench::Result& result) {
  Json rows = Json::array();
  for (const bench::Row& row : result.rows) {
    Json& json = rows.emplace_back(Json{{"name", row.name}, {"size", to_string(row.size)}});
    for (const bench::Figure& figure : row.figures) json[figure.name] = rounded(figure.value, 4);
  }
  return {{"device", result.device}, {"rows", rows}};
}

}  // namespace

void run_bench(const Options& options) {
  const bench::Result result =
      bench::run({options.bench, options.files.raw.size, options.mode.engine, options.frames});
  print(options.json ? to_text(to_json(result)) : to_table(result));
}

}  // namespace stereoscope
