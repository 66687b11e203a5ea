#pragma once

#include <memory>

namespace stereoscope {

/// It may be destroyed on another thread.
void keep_until_thread_ends(std::shared_ptr<void> object);

/// In place of a `thread_local` that has a destructor. Windows runs those under its loader's lock,
/// where joining a thread hangs, and MinGW after it has freed their memory. `Use` tells apart
/// objects of one type.
template <typename Object, typename Use = Object>
Object& of_this_thread() {
  thread_local Object* own = nullptr;
  if (own == nullptr) {
    const auto made = std::make_shared<Object>();
    keep_until_thread_ends(made);
    own = made.get();
  }
  return *own;
}

}  // namespace stereoscope
