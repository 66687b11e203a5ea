#pragma once

#include <functional>
#include <string_view>

namespace stereoscope {

enum class LogLevel { debug, info, warning, error };

/// Gets each line of the log, without a line end. It is called from the library's threads as well
/// as yours, but from one at a time, so keep it short. What it throws is ignored.
using LogCallback = std::function<void(LogLevel, std::string_view)>;

}  // namespace stereoscope
