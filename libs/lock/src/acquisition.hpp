#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core.hpp"

namespace holdfast::lock::detail {

// One blocking call: attempts, and the waits between them.
class Acquisition {
 public:
  Acquisition(Core& core, std::vector<std::string> keys, Options options);

  [[nodiscard]] Result<Guard> run();

 private:
  [[nodiscard]] Result<Guard> wait_for_guard();
  [[nodiscard]] Guard ask();
  [[nodiscard]] std::optional<Error> begin_waiting();
  [[nodiscard]] Error timed_out() const;

  Core& core_;
  Options options_;
  Clock::time_point since_ = Clock::now();
  Clock::time_point deadline_ = since_ + options_.wait;
  Clock::time_point next_poll_;
  std::string owner_;  // The same for every attempt, which makes a repeat harmless.
  std::shared_ptr<Place> place_;
  Watch watch_;
  std::optional<Fault> fault_;  // Of the last attempt.
  int refusals_ = 0;
  bool queued_ = false;
  bool left_traces_ = false;
};

}  // namespace holdfast::lock::detail
