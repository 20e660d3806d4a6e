#pragma once

#include <memory>
#include <utility>

namespace holdfast::lock {

// A subscription to one key's releases. It must not outlive its Locks.
//
// Destroying it never waits, so that is safe under a mutex that the callback takes. In exchange,
// one call may still be under way afterwards: see Locks::await_callbacks.
class [[nodiscard]] Watch {
 public:
  Watch() = default;
  explicit Watch(std::shared_ptr<void> subscription) : subscription_(std::move(subscription)) {}
  Watch(Watch&&) noexcept = default;
  Watch& operator=(Watch&&) noexcept = default;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() = default;

  explicit operator bool() const noexcept { return subscription_ != nullptr; }

 private:
  std::shared_ptr<void> subscription_;
};

}  // namespace holdfast::lock
