#pragma once

#include <string>
#include <vector>

#include "apps/viewer/controls.hpp"
#include "apps/viewer/refresh_meter.hpp"

namespace stereoscope {

struct StatusPart {
  std::string name;
  std::string value;
  bool stands_out = false;

  bool operator==(const StatusPart&) const = default;
};

/// The status line and the window's title.
class Status {
 public:
  /// Renews both, unless that was done a moment ago. Says whether it did.
  bool update(Controls& controls, const RefreshMeter& meter, const Warnings& warnings,
              std::uint64_t shown);
  /// Makes the next update count.
  void expire() { updated_ = {}; }

  /// The most important first.
  [[nodiscard]] const std::vector<StatusPart>& line() const { return line_; }
  [[nodiscard]] const std::string& title() const { return title_; }

 private:
  /// A count's growth in about the last second.
  struct Rate {
    TimePoint since = Clock::now();
    std::uint64_t count = 0;
    double hertz = 0;

    void update(TimePoint now, std::uint64_t total);
  };

  void write_line(Controls& controls, const SourceCounters& counters, const std::string& vsync);

  TimePoint updated_;
  Rate arrivals_;
  Rate shown_;
  std::vector<StatusPart> line_;
  std::string title_;
};

}  // namespace stereoscope
