#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stereoscope/options.hpp>
#include <stop_token>

#include "base/immovable.hpp"

namespace stereoscope {

class StartPage;
struct HeaderlessError;

/// Whether `view` with these options, and no source, is a person's wish for the start screen: it
/// runs in a terminal or from the desktop entry, and has only the window's options.
bool wants_start_screen(const Options& options);

/// Asks the user, in a window, for what `view` lacks: a source, or a headerless file's format.
/// A script is never asked.
class Launcher : Immovable {
 public:
  /// Opens the viewer, with a window of its own, or throws.
  using Open = std::function<void(const Options&)>;

  explicit Launcher(Options given);
  /// It may wait for a search for cameras.
  ~Launcher() override;

  /// Calls `open` until it succeeds. False if the user leaves the start screen first.
  bool launch(const Open& open, const std::stop_token& stop);

 private:
  /// False if the user leaves the chooser that the start screen led to.
  [[nodiscard]] bool open_source(Options options, const Open& open,
                                 const std::stop_token& stop) const;
  [[nodiscard]] bool may_ask(const HeaderlessError& refusal) const;

  Options given_;
  std::unique_ptr<StartPage> start_;
};

}  // namespace stereoscope
