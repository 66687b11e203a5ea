#pragma once

#include <array>

#include "base/immovable.hpp"

namespace stereoscope::gl {

/// For work in someone else's context: sets what our calls assume, and puts their state back.
/// It discards errors that they have left unread, which would otherwise be taken for ours.
class BorrowedState : Immovable {
 public:
  /// Does nothing without a context.
  explicit BorrowedState(bool has_context);
  ~BorrowedState() override;

 private:
  struct State {
    int active_texture = 0;
    int texture = 0;
    int sampler = 0;
    int program = 0;
    int unpack_buffer = 0;
    int pack_buffer = 0;
    std::array<int, 8> pixel_store{};
  };

  static void apply(const State& state);

  bool has_context_;
  State theirs_;
};

}  // namespace stereoscope::gl
