#pragma once

namespace stereoscope {

/// A base for objects that others point to, and so can be neither copied nor moved.
class Immovable {
 public:
  Immovable() = default;
  Immovable(const Immovable&) = delete;
  Immovable(Immovable&&) = delete;
  Immovable& operator=(const Immovable&) = delete;
  Immovable& operator=(Immovable&&) = delete;
  virtual ~Immovable() = default;
};

}  // namespace stereoscope
