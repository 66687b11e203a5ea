#include "native/options.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/output_names.hpp"
#include "base/names.hpp"
#include "base/vectors.hpp"
#include "capture/json.hpp"
#include "sink/input_guard.hpp"

namespace stereoscope::python {
namespace {

std::string describe_table() {
  Json table;
  for (const OptionSpec& spec : option_table()) {
    table.push_back({{"key", spec.key},
                     {"names", spec.names},
                     {"flag", spec.value.kind == OptionKind::flag},
                     {"repeatable", spec.value.kind == OptionKind::repeatable},
                     {"placeholder", spec.value.placeholder},
                     {"group", name_of(spec.group)},
                     {"commands", transformed(spec.commands, name_of<Command>)}});
  }
  return table.dump();
}

/// Of the config file, only the keys that are `obeyed` count, as it may serve several programs.
Options make_options(const std::string& command, const std::vector<nb::bytes>& sources,
                     const Keywords& keywords, const std::optional<nb::bytes>& config,
                     const std::vector<std::string>& obeyed) {
  OptionWords words = words_from(keywords);
  words.sources = transformed(sources, from_bytes);
  if (config) words.config = from_bytes(*config);
  Options options;
  without_gil([&] {
    add_config(words);
    std::erase_if(words.given, [&](const auto& option) {
      const auto& [spec, given] = option;
      if (std::ranges::count(obeyed, spec->key) > 0) return false;
      log::info("{}{} has no effect here", given.origin, spec->key);
      return true;
    });
    options = to_options(words);
    refuse_shared_outputs(options, words.config.value_or(""));
    check_output_names(options, from_name<Command>(command).value());
  });
  options.verbosity = LogLevel::debug;  // `logging` chooses.
  return options;
}

}  // namespace

OptionWords words_from(const Keywords& keywords) {
  OptionWords words;
  for (const auto& [key, values] : keywords) {
    const OptionSpec* spec = find_option(key);
    if (spec == nullptr || values.empty()) throw UsageError("'{}' is not an option", key);
    words.given[spec].values = transformed(values, from_bytes);
  }
  return words;
}

Options changed_by(const OptionWords& words, Options options) {
  if (words.find("calib") != nullptr || words.find("maps") != nullptr)
    options.calibration.calib = options.calibration.maps = {};
  for (const auto& [spec, given] : words.given) {
    for (const std::string& value : given.values) spec->set(options, value);
  }
  return options;
}

void bind_options(nb::module_& module) {
  const nb::class_<Options> opaque(module, "Options");
  module.def("make_options", make_options, nb::arg("command"), nb::arg("sources"),
             nb::arg("keywords"), nb::arg("config").none(), nb::arg("obeyed"));
  module.def("option_table", describe_table);
}

}  // namespace stereoscope::python
