#pragma once

#include "image/remap_table.hpp"
#include "io/calib/document.hpp"

// What the numbers of ready tables tell, where their files do not.
namespace stereoscope {

enum class Slope { unclear, across, down };

/// Which way an array of this size mostly changes: across for x, down for y.
Slope slope_of(const NumberAt& numbers, Size size);

/// Throws for a table that cannot give a picture. `where` starts the message.
void check_table(const RemapTable& table, std::string_view where);

/// Whether the table clearly addresses a frame of this size, rather than one of its own.
bool addresses(const RemapTable& table, Size frame);

}  // namespace stereoscope
