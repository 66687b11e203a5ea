#include "compute/gl/handles.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <thread>

#include "base/error.hpp"
#include "base/time.hpp"
#include "compute/gl/context.hpp"

namespace stereoscope::gl {
namespace {

template <typename Handle>
Handle generate(void (*generator)(GLsizei, GLuint*)) {
  GLuint name = 0;
  generator(1, &name);
  return Handle(name);
}

Buffer make_buffer(std::size_t bytes, const void* content, GLenum usage) {
  auto buffer = generate<Buffer>(glGenBuffers);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.get());
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), content, usage);
  check("allocate a buffer");
  return buffer;
}

class MappedFrameMemory final : public FrameMemory {
 public:
  explicit MappedFrameMemory(std::size_t bytes) : buffer_(generate<Buffer>(glGenBuffers)) {
    // Readable client storage is cached, so histograms and other engines can read it at speed.
    constexpr GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const auto size = static_cast<GLsizeiptr>(round_up(bytes, sizeof(GLuint)));
    glBindBuffer(GL_COPY_READ_BUFFER, buffer_.get());
    glBufferStorage(GL_COPY_READ_BUFFER, size, nullptr, access | GL_CLIENT_STORAGE_BIT);
    data_ = static_cast<std::uint8_t*>(glMapBufferRange(GL_COPY_READ_BUFFER, 0, size, access));
    check("map a frame buffer");
  }
  std::uint8_t* data() override { return data_; }
  [[nodiscard]] unsigned buffer() const { return buffer_.get(); }

 private:
  Buffer buffer_;
  std::uint8_t* data_ = nullptr;
};

/// Framebuffers belong to one context, so this one is made where it is needed.
UniqueHandle<unsigned, delete_framebuffer> bind_for_reading(GLuint texture) {
  auto reader = generate<UniqueHandle<unsigned, delete_framebuffer>>(glGenFramebuffers);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, reader.get());
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  return reader;
}

GLenum channel_type(ImageFormat format) {
  return format.depth == 8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT;
}

}  // namespace

void delete_buffer(unsigned name) noexcept { glDeleteBuffers(1, &name); }
void delete_framebuffer(unsigned name) noexcept { glDeleteFramebuffers(1, &name); }
void delete_memory_object(unsigned name) noexcept { glDeleteMemoryObjectsEXT(1, &name); }
void delete_query(unsigned name) noexcept { glDeleteQueries(1, &name); }
void delete_renderbuffer(unsigned name) noexcept { glDeleteRenderbuffers(1, &name); }
void delete_texture(unsigned name) noexcept { glDeleteTextures(1, &name); }
void delete_vertex_array(unsigned name) noexcept { glDeleteVertexArrays(1, &name); }
void delete_fence(void* fence) noexcept { glDeleteSync(static_cast<GLsync>(fence)); }

Query make_query() { return generate<Query>(glGenQueries); }

VertexArray make_vertex_array() { return generate<VertexArray>(glGenVertexArrays); }

Buffer make_device_buffer(std::size_t bytes) {
  return make_buffer(bytes, nullptr, GL_DYNAMIC_COPY);
}

Buffer make_device_buffer(std::span<const std::byte> content) {
  return make_buffer(content.size(), content.data(), GL_STATIC_DRAW);
}

std::unique_ptr<FrameMemory> make_mapped_frame_memory(std::size_t bytes) {
  return std::make_unique<MappedFrameMemory>(bytes);
}

void upload(const Buffer& to, const BufferLease& from, std::size_t offset, std::size_t bytes) {
  const auto length = static_cast<GLsizeiptr>(bytes);
  glBindBuffer(GL_COPY_WRITE_BUFFER, to.get());
  if (const auto* mapped = dynamic_cast<const MappedFrameMemory*>(&from.memory())) {
    glBindBuffer(GL_COPY_READ_BUFFER, mapped->buffer());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), 0,
                        length);
  } else {
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, length, from.data() + offset);
  }
  // Starts the transfer now, while later work is still being queued.
  glFlush();
  check("upload a frame");
}

MemoryObject make_memory_object(bool can_import) {
  if (GLAD_GL_EXT_memory_object == 0 || !can_import) {
    throw Error({ErrorKind::device, "interop"},
                "OpenGL on {} cannot import memory. Use another --interop.",
                context_info().renderer);
  }
  auto memory = generate<MemoryObject>(glCreateMemoryObjectsEXT);
  const GLint dedicated = GL_TRUE;
  glMemoryObjectParameterivEXT(memory.get(), GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
  check("create a memory object");
  return memory;
}

unsigned texel_format(int depth) {
  if (depth == 10) return GL_RGB10_A2;
  return depth == 8 ? GL_RGBA8 : GL_RGBA16;
}

Texture::Texture(ImageFormat format, BorderMode border, MemoryObject memory)
    : format_(format), memory_(std::move(memory)), name_(generate<decltype(name_)>(glGenTextures)) {
  const int limit = context_info().max_texture_side;
  if (std::max(format.size.width, format.size.height) > limit) {
    throw Error({ErrorKind::device, "engine"},
                "{} is larger than this GPU's textures ({} a side). Use export with --engine cpu.",
                to_string(format.size), limit);
  }
  glBindTexture(GL_TEXTURE_2D, get());
  const auto [width, height] = format.size;
  if (memory_) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_TILING_EXT, GL_OPTIMAL_TILING_EXT);
    glTexStorageMem2DEXT(GL_TEXTURE_2D, 1, texel_format(format.depth), width, height, memory_.get(),
                         0);
  } else {
    glTexStorage2D(GL_TEXTURE_2D, 1, texel_format(format.depth), width, height);
  }
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) {
    glTexParameteri(GL_TEXTURE_2D, axis,
                    border == BorderMode::black ? GL_CLAMP_TO_BORDER : GL_CLAMP_TO_EDGE);
  }
  check("allocate a texture");
}

void Texture::upload(const std::uint8_t* rows) const {
  glBindTexture(GL_TEXTURE_2D, get());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, format_.size.width, format_.size.height, GL_RGBA,
                  channel_type(format_), rows);
  check("upload a texture");
}

void Texture::upload(FrameMemory& rows) const {
  const auto* mapped = dynamic_cast<const MappedFrameMemory*>(&rows);
  if (mapped != nullptr) return upload_from_buffer(mapped->buffer());
  upload(rows.data());
}

void Texture::upload_from_buffer(unsigned pixel_buffer) const {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pixel_buffer);
  upload(nullptr);
  // Left bound, it would turn later uploads' pointers into offsets.
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

Image read(const EyeOutput& picture) {
  Image image(picture.format);
  read_into(image.bytes.data(), picture);
  return image;
}

void read_into(std::uint8_t* rows, const EyeOutput& picture) {
  glBindTexture(GL_TEXTURE_2D, picture.texture);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, channel_type(picture.format), rows);
  check("read a texture");
}

std::array<int, 3> read_pixel(const EyeOutput& picture, int x, int y) {
  const KeptFramebuffer kept;
  const auto reader = bind_for_reading(picture.texture);
  std::array<std::uint8_t, 4> pixel{};
  glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
  check("read a pixel");
  return {pixel[0], pixel[1], pixel[2]};
}

void Texture::copy_to_framebuffer() const {
  const KeptFramebuffer kept;
  const auto reader = bind_for_reading(get());
  const auto [width, height] = format_.size;
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  check("copy a picture");
}

Framebuffer::Framebuffer(Size size)
    : colour_({size, 8}), name_(generate<decltype(name_)>(glGenFramebuffers)) {
  bind();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour_.get(), 0);
  check("create a framebuffer");
}

void Framebuffer::bind() const { glBindFramebuffer(GL_FRAMEBUFFER, name_.get()); }

void bind_canvas(std::optional<Framebuffer>& canvas, Size size) {
  if (!canvas || canvas->texture().format().size != size) canvas.emplace(size);
  canvas->bind();
}

Renderbuffer attach_depth_buffer(Size size) {
  auto buffer = generate<Renderbuffer>(glGenRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer.get());
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, buffer.get());
  check("create a depth buffer");
  return buffer;
}

void clear_framebuffer() {
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
}

KeptFramebuffer::KeptFramebuffer() {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawn_to_);
  glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read_from_);
}

KeptFramebuffer::~KeptFramebuffer() {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, drawn_to_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, read_from_);
}

Image read_framebuffer(Size size) {
  Image image({size, 8});
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
  check("read what was drawn");
  cv::Mat pixels(size.height, size.width, CV_8UC4, image.bytes.data());
  cv::flip(pixels, pixels, 0);
  return image;
}

Fence::Fence() : sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) {
  glFlush();
  check("place a fence");
}

void Fence::hold_later_work() const {
  glWaitSync(static_cast<GLsync>(sync_.get()), 0, GL_TIMEOUT_IGNORED);
  check("wait for a fence");
}

void Fence::wait() const {
  // NVIDIA's own wait, as in glFinish, now and then returns up to a millisecond late.
  const TimePoint patience = Clock::now() + std::chrono::milliseconds(3);
  while (!reached() && Clock::now() < patience) std::this_thread::yield();
  glClientWaitSync(static_cast<GLsync>(sync_.get()), 0, GL_TIMEOUT_IGNORED);
  check("wait for a fence");
}

bool Fence::reached() const {
  const GLenum state = glClientWaitSync(static_cast<GLsync>(sync_.get()), 0, 0);
  if (state == GL_WAIT_FAILED) check("test a fence");
  return state != GL_TIMEOUT_EXPIRED;
}

}  // namespace stereoscope::gl
