#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "holdfast/test_support/servers.hpp"

namespace holdfast::scenarios {

inline constexpr const char* listed_origin = "https://shop.example";

/// What all scenarios share: two replicas of each service, audited after
/// the last scenario. A scenario makes its own data, and leaves every part running.
test_support::Stack& stack();

/// The stack's settings with some changed, and ports that are free.
test_support::Environment settings_with(test_support::Environment changes);

/// Settings that name a new, migrated database and a new topic on the stack's servers.
test_support::Environment stack_apart();

/// One more replica on the stack's servers, ready when constructed.
class ExtraReplica {
 public:
  explicit ExtraReplica(const std::string& program, const test_support::Environment& changes = {});

  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::string metrics_url() const;
  test_support::Process& process() { return process_; }

 private:
  test_support::Environment settings_;
  test_support::Process process_;
};

/// The sum of a metric's samples that have the label, such as `kind="coupon"`. Throws if there are
/// none.
double metric_at(const std::string& url, const std::string& name, const std::string& label = {});

/// What redis-cli prints.
std::string redis(std::uint16_t port, std::vector<std::string> command);

/// A lock that another program holds.
class OutsideLock {
 public:
  explicit OutsideLock(std::string key);
  ~OutsideLock();
  OutsideLock(const OutsideLock&) = delete;
  OutsideLock& operator=(const OutsideLock&) = delete;

 private:
  std::string key_;
};

/// Commands that wait for a reservation's lock now, on all replicas.
int reservation_waiters();

}  // namespace holdfast::scenarios
