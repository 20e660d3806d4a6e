#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "holdfast/base/log.hpp"

namespace holdfast::log {

// For a fault that can repeat many times a second: writes at most one line per interval, which
// counts the lines `suppressed` since the last. Safe from any thread.
class Throttle {
 public:
  explicit Throttle(std::chrono::milliseconds interval = std::chrono::seconds{10})
      : interval_(interval) {}

  void write(Level level, std::string_view message, Fields fields = {});

 private:
  std::chrono::milliseconds interval_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point quiet_until_;
  std::int64_t suppressed_ = 0;
};

}  // namespace holdfast::log
