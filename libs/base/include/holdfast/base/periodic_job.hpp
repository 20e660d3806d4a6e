#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>

namespace holdfast::base {

// Runs a step on a thread of its own: at once, and then `interval` after each run. A step that
// throws is logged, at most every ten seconds, and is tried again after the interval, woken or not.
// Destroying the job waits for a step that is running.
class PeriodicJob {
 public:
  enum class Next : std::uint8_t { after_interval, at_once };
  using Step = std::function<Next()>;

  PeriodicJob(std::string name, std::chrono::milliseconds interval, Step step);

  // Ends the wait. During a step, it makes another follow. Safe from any thread.
  void wake();
  void stop();

 private:
  void run(const std::stop_token& stop);

  std::string name_;
  std::chrono::milliseconds interval_;
  Step step_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool wanted_ = false;
  std::jthread thread_;
};

}  // namespace holdfast::base
