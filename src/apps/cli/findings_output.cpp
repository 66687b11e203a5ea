#include "apps/cli/findings_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace stereoscope {

Json describe_findings(const health::Findings& findings) {
  Json list = Json::array();
  for (const health::Finding& finding : findings) {
    list.push_back({{"code", name_of(finding.code)},
                    {"message", finding.message},
                    {"remedy", finding.remedy}});
  }
  return list;
}

std::string findings_text(const health::Findings& findings) {
  std::string text;
  for (const health::Finding& finding : findings) {
    text += fmt::format("\n{}\n  {}\n  Fix: {}\n", name_of(finding.code), finding.message,
                        finding.remedy);
  }
  return text;
}

}  // namespace stereoscope
