#include "parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace holdfast::cli {

void for_each_in_parallel(std::size_t count, std::size_t threads,
                          const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::min(count, threads));
  for (auto& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    });
  }
  for (auto& worker : workers) worker.get();
}

}  // namespace holdfast::cli
