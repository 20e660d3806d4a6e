#pragma once

#include <cstddef>
#include <functional>

namespace holdfast::cli {

// Calls `work` with each index below `count`, on up to `threads` threads, and waits for them all.
// If calls throw, so does this.
void for_each_in_parallel(std::size_t count, std::size_t threads,
                          const std::function<void(std::size_t)>& work);

}  // namespace holdfast::cli
