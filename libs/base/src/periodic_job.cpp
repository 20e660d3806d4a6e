#include "holdfast/base/periodic_job.hpp"

#include <exception>
#include <utility>

#include "holdfast/base/log_throttle.hpp"
#include "holdfast/base/process.hpp"

namespace holdfast::base {

PeriodicJob::PeriodicJob(std::string name, std::chrono::milliseconds interval, Step step)
    : name_(std::move(name)),
      interval_(interval),
      step_(std::move(step)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void PeriodicJob::wake() {
  {
    const std::scoped_lock lock{mutex_};
    if (std::exchange(wanted_, true)) return;
  }
  woken_.notify_one();
}

void PeriodicJob::stop() {
  thread_.request_stop();
  if (thread_.joinable()) thread_.join();
}

void PeriodicJob::run(const std::stop_token& stop) {
  name_this_thread(name_);
  log::Throttle failures;
  while (!stop.stop_requested()) {
    Next next = Next::after_interval;
    bool failed = false;
    try {
      next = step_();
    } catch (const std::exception& error) {
      failed = true;
      failures.write(log::Level::warn, "a background job failed and will be tried again",
                     {{"job", name_}, {"error", error.what()}});
    }
    std::unique_lock lock{mutex_};
    if (next == Next::after_interval) {
      woken_.wait_for(lock, stop, interval_, [&] { return wanted_ && !failed; });
    }
    wanted_ = false;
  }
}

}  // namespace holdfast::base
