#pragma once

#include <stereoscope/options.hpp>
#include <string>
#include <vector>

namespace stereoscope {

std::string to_toml(const std::vector<Setting>& settings);

}  // namespace stereoscope
