#pragma once

#include <string_view>

#include "base/unique_handle.hpp"

namespace stereoscope::gl {

void delete_program(unsigned name) noexcept;
using Program = UniqueHandle<unsigned, delete_program>;

Program make_draw_program(std::string_view vertex_source, std::string_view fragment_source);
Program make_compute_program(std::string_view source);

}  // namespace stereoscope::gl
