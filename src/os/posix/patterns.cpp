#include <glob.h>

#include <memory>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace stereoscope {

std::vector<std::filesystem::path> expand_glob(const std::string& pattern) {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it races only with changes to the environment or locale
  if (glob(pattern.c_str(), GLOB_NOSORT | GLOB_BRACE | GLOB_TILDE, nullptr, &matches) != 0)
    return {};
  return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
}

std::string escape_for_glob(const std::filesystem::path& path) {
  std::string pattern;
  for (const char letter : path.string()) {
    if (contains("\\*?[]{}~", {&letter, 1})) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

}  // namespace stereoscope
