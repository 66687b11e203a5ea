#pragma once

#include <memory>

#include "compute/gl/handles.hpp"

namespace stereoscope::cuda {

/// Device memory that OpenGL can import. What OpenGL has imported outlives this.
class ExportedMemory : Immovable {
 public:
  explicit ExportedMemory(std::size_t least_bytes);
  ~ExportedMemory() override;

  [[nodiscard]] std::uint8_t* data() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] gl::MemoryObject import_into_gl() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace stereoscope::cuda
