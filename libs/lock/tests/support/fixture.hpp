#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "holdfast/lock/locks.hpp"

#include "server.hpp"

namespace holdfast::lock {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
using test_support::eventually;
using test_support::patience;

// Neither renewed nor expired within a test, so that what a test sees is what it did.
inline const Options patient{.wait = patience, .lease = 10min, .max_hold = 10min};
inline const Options at_once{.wait = 0s, .lease = 10min, .max_hold = 10min};

// With a timeout that a busy machine cannot reach.
inline Config config_for(std::string url, Observer* observer = nullptr) {
  return {.url = std::move(url), .timeout = 20s, .observer = observer};
}

template <class T>
std::optional<Failure> failure_of(const Result<T>& result) {
  return result ? std::nullopt : std::optional{result.error().failure};
}

// Throws with the library's message, which fails the test.
Guard must_acquire(Locks& locks, const std::string& key, const Options& options = patient);
std::future<Guard> acquire_later(Locks& locks, std::string key, Options options = patient);

// Runs `task(index)` on that many threads, until the result is destroyed.
std::vector<std::jthread> in_threads(int count, const std::function<void(int)>& task);

// Keeps what it is told as lines, such as "acquired a queued".
class Recorder : public Observer {
 public:
  [[nodiscard]] std::vector<std::string> lines() const;
  [[nodiscard]] long count(std::string_view part) const;

  void on_waiting(Keys keys) noexcept override;
  void on_acquired(Keys keys, Clock::duration waited, bool queued) noexcept override;
  void on_failed(Keys keys, Failure failure, Clock::duration waited, bool queued) noexcept override;
  void on_lost(Keys keys) noexcept override;
  void on_released(Keys keys, Release result, Clock::duration held) noexcept override;
  void on_available() noexcept override;
  void on_unavailable(std::string_view reason) noexcept override;
  void on_warning(std::string_view warning) noexcept override;

 private:
  void add(std::string line);

  mutable std::mutex mutex_;
  std::vector<std::string> lines_;
};

// A server and two clients, which to Redis are two processes.
class TwoClients : public testing::Test {
 public:
  [[nodiscard]] bool is_locked(const std::string& key) const;
  [[nodiscard]] bool is_claimed(const std::string& key) const;
  [[nodiscard]] bool is_watched(const std::string& key) const;

  Server server;
  Recorder recorder;  // Of `locks`.
  Locks locks{config_for(server.url(), &recorder)};
  Locks rival{config_for(server.url())};
};

// A primary, a replica and a Sentinel that fails over after a second.
class Trio {
 public:
  Trio();

  [[nodiscard]] std::string url() const;

  Server primary;
  Server replica;
  Server sentinel;
};

}  // namespace holdfast::lock
