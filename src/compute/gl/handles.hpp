#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "base/unique_handle.hpp"
#include "compute/pair_output.hpp"

namespace stereoscope::gl {

void delete_buffer(unsigned name) noexcept;
void delete_framebuffer(unsigned name) noexcept;
void delete_memory_object(unsigned name) noexcept;
void delete_query(unsigned name) noexcept;
void delete_renderbuffer(unsigned name) noexcept;
void delete_texture(unsigned name) noexcept;
void delete_vertex_array(unsigned name) noexcept;
void delete_fence(void* fence) noexcept;

using Buffer = UniqueHandle<unsigned, delete_buffer>;
using MemoryObject = UniqueHandle<unsigned, delete_memory_object>;
using Query = UniqueHandle<unsigned, delete_query>;
using Renderbuffer = UniqueHandle<unsigned, delete_renderbuffer>;
using VertexArray = UniqueHandle<unsigned, delete_vertex_array>;

Query make_query();
VertexArray make_vertex_array();

/// Storage on the GPU, which only the GPU writes.
Buffer make_device_buffer(std::size_t bytes);
Buffer make_device_buffer(std::span<const std::byte> content);

/// A persistently mapped buffer in host memory. Any thread may write it; destroy it on the
/// context's.
std::unique_ptr<FrameMemory> make_mapped_frame_memory(std::size_t bytes);

/// Queues a copy of part of a frame's memory; from a mapped buffer, it does not block.
void upload(const Buffer& to, const BufferLease& from, std::size_t offset, std::size_t bytes);

/// For importing another API's memory. Throws unless the driver `can_import` that kind of handle.
MemoryObject make_memory_object(bool can_import);

unsigned texel_format(int depth);

/// RGBA storage that is never reallocated, so a CUDA registration stays valid.
class Texture {
 public:
  enum class BorderMode { nearest, black };

  /// A depth of 10 is for shaders alone: it cannot be uploaded, read or registered. With
  /// `memory`, the pixels lie there, in an order that the driver chooses.
  explicit Texture(ImageFormat format, BorderMode border = BorderMode::nearest,
                   MemoryObject memory = {});

  [[nodiscard]] unsigned get() const { return name_.get(); }
  [[nodiscard]] ImageFormat format() const { return format_; }
  [[nodiscard]] EyeOutput view() const { return {format_, nullptr, get()}; }

  void upload(const std::uint8_t* rows) const;
  void upload(FrameMemory& rows) const;
  void upload_from_buffer(unsigned pixel_buffer) const;
  /// To the bound framebuffer, which has its size.
  void copy_to_framebuffer() const;

 private:
  ImageFormat format_;
  MemoryObject memory_;
  UniqueHandle<unsigned, delete_texture> name_;
};

/// These read a picture's texture, and block until earlier drawing is done.
Image read(const EyeOutput& picture);
void read_into(std::uint8_t* rows, const EyeOutput& picture);
/// Red, green and blue, in 8 bits.
std::array<int, 3> read_pixel(const EyeOutput& picture, int x, int y);

/// An 8-bit drawing surface outside any window.
class Framebuffer {
 public:
  explicit Framebuffer(Size size);
  void bind() const;
  [[nodiscard]] const Texture& texture() const { return colour_; }

 private:
  Texture colour_;
  UniqueHandle<unsigned, delete_framebuffer> name_;
};

/// Binds a framebuffer that is kept from frame to frame, making it anew if its size differs.
void bind_canvas(std::optional<Framebuffer>& canvas, Size size);

/// Gives the bound framebuffer, which has this size, a depth buffer.
Renderbuffer attach_depth_buffer(Size size);

/// Makes the bound framebuffer transparent.
void clear_framebuffer();

/// When it goes, it binds the framebuffers that were bound before it.
class KeptFramebuffer : Immovable {
 public:
  KeptFramebuffer();
  ~KeptFramebuffer() override;

 private:
  int drawn_to_ = 0;
  int read_from_ = 0;
};

/// Reads the bound framebuffer, top row first. Blocks until drawing is done.
Image read_framebuffer(Size size);

/// A point in the command stream, placed and flushed on construction.
class Fence {
 public:
  Fence();
  /// Does not block.
  [[nodiscard]] bool reached() const;
  /// Keeps a core busy for the first few milliseconds.
  void wait() const;
  /// The current context, which may be another, does nothing more until then. Does not block.
  void hold_later_work() const;

 private:
  UniqueHandle<void*, delete_fence> sync_;
};

}  // namespace stereoscope::gl
