#pragma once

#include <span>
#include <string>
#include <string_view>

#include "holdfast/lock/error.hpp"
#include "holdfast/lock/guard.hpp"

namespace holdfast::lock {

// Keys as the caller names them, without the prefix.
using Keys = std::span<const std::string>;

// For metrics and logs. Calls come from any thread; they must be quick and must not call Locks.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  Observer(Observer&&) = delete;
  Observer& operator=(Observer&&) = delete;
  virtual ~Observer() = default;

  // From `acquire` and `with_lock`: on_waiting at most once, then one of the other two.
  // The caller of `try_batch` does its own waiting, and so its own counting.
  virtual void on_waiting(Keys /*keys*/) noexcept {}
  virtual void on_acquired(Keys /*keys*/, Clock::duration /*waited*/, bool /*queued*/) noexcept {}
  virtual void on_failed(Keys /*keys*/, Failure /*failure*/, Clock::duration /*waited*/,
                         bool /*queued*/) noexcept {}

  // From every guard, each at most once.
  virtual void on_lost(Keys /*keys*/) noexcept {}
  virtual void on_released(Keys /*keys*/, Release /*result*/, Clock::duration /*held*/) noexcept {}

  // When the state or its reason changes. No text contains a password.
  virtual void on_available() noexcept {}
  virtual void on_unavailable(std::string_view /*reason*/) noexcept {}

  // The server is usable but set up badly: it may evict locks, or denies us the channels.
  virtual void on_warning(std::string_view /*warning*/) noexcept {}
};

}  // namespace holdfast::lock
