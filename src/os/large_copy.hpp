#pragma once

#include <cstddef>
#include <functional>

namespace stereoscope {

/// How many threads share a large copy on this machine.
int copy_threads();

/// Calls `copy(first, count)` for runs of items, such as rows, that together are all of them. Runs
/// of a large copy go to several threads, as one core moves a frame more slowly than a GPU
/// rectifies it. If runs throw, the first one's failure is thrown once all have ended.
void copy_in_parts(std::size_t items, std::size_t item_bytes,
                   const std::function<void(std::size_t first, std::size_t count)>& copy,
                   int threads = copy_threads());

}  // namespace stereoscope
