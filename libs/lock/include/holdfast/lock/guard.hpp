#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>

namespace holdfast::lock {

namespace detail {
class Keeper;
struct Hold;
}  // namespace detail

using Clock = std::chrono::steady_clock;

enum class Release : std::uint8_t {
  released,  // The keys were ours throughout, and are free now.
  lost,      // The lease ended early: somebody else may have had a key in the meantime.
  unknown,   // Redis did not answer. The release is sent again when it is back.
};

// What a holder may know of its locks. Safe to read from any thread while its guard holds them.
class Lease {
 public:
  // Larger than the token of every earlier holder, within the limits that docs/locks.md states.
  [[nodiscard]] std::uint64_t token() const noexcept;

  // Reads the clock, so it is right even just after the process was paused.
  [[nodiscard]] bool held() const noexcept;

  // Stopped when the lease is lost, which is before Redis lets the keys expire. Callbacks run on
  // a thread of the library and must not block.
  [[nodiscard]] std::stop_token lost() const noexcept;

 private:
  friend class Guard;
  std::shared_ptr<detail::Hold> hold_;
};

// Owns a set of keys, which are renewed until it releases them. It must not outlive its Locks.
class [[nodiscard]] Guard {
 public:
  Guard() = default;
  Guard(detail::Keeper& keeper, std::shared_ptr<detail::Hold> hold) noexcept;
  Guard(Guard&& other) noexcept = default;
  Guard& operator=(Guard&& other) noexcept;
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  // False when it has no keys: default-made, moved from or released.
  explicit operator bool() const noexcept { return lease_.hold_ != nullptr; }

  // Without keys, the lease has token 0 and is not held.
  [[nodiscard]] const Lease& lease() const noexcept { return lease_; }

  // One round trip. Without keys it does nothing and says `released`.
  // `meanwhile` runs once on this thread, after the release is sent and as a rule before Redis has
  // answered. It must not throw.
  Release release(std::function<void()> meanwhile = {}) noexcept;

  // Call before handing the guard to another thread. The thread that took the keys may then wait
  // for them like any other, instead of failing with `already_held`.
  void leave_thread();

 private:
  detail::Keeper* keeper_ = nullptr;
  Lease lease_;
};

}  // namespace holdfast::lock
