#include "fixture.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace holdfast::lock {

Guard must_acquire(Locks& locks, const std::string& key, const Options& options) {
  auto guard = locks.acquire(key, options);
  if (!guard) throw std::runtime_error{guard.error().message};
  return std::move(*guard);
}

std::future<Guard> acquire_later(Locks& locks, std::string key, Options options) {
  return std::async(std::launch::async,
                    [&locks, key = std::move(key), options = std::move(options)] {
                      return must_acquire(locks, key, options);
                    });
}

std::vector<std::jthread> in_threads(int count, const std::function<void(int)>& task) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(task, i);
  return threads;
}

std::vector<std::string> Recorder::lines() const {
  const std::scoped_lock lock{mutex_};
  return lines_;
}

long Recorder::count(std::string_view part) const {
  return std::ranges::count_if(lines(), [&](const auto& line) { return line.contains(part); });
}

void Recorder::on_waiting(Keys keys) noexcept {
  add("waiting " + keys.front());
}

void Recorder::on_acquired(Keys keys, Clock::duration /*waited*/, bool queued) noexcept {
  add("acquired " + keys.front() + (queued ? " queued" : ""));
}

void Recorder::on_failed(Keys keys, Failure /*failure*/, Clock::duration /*waited*/,
                         bool queued) noexcept {
  add("failed " + keys.front() + (queued ? " queued" : ""));
}

void Recorder::on_lost(Keys keys) noexcept {
  add("lost " + keys.front());
}

void Recorder::on_released(Keys keys, Release result, Clock::duration /*held*/) noexcept {
  constexpr std::array results{"", " too late", " perhaps"};
  add("released " + keys.front() + results.at(std::to_underlying(result)));
}

void Recorder::on_available() noexcept {
  add("up");
}

void Recorder::on_unavailable(std::string_view reason) noexcept {
  add("down: " + std::string{reason});
}

void Recorder::on_warning(std::string_view warning) noexcept {
  add("warning: " + std::string{warning});
}

void Recorder::add(std::string line) {
  const std::scoped_lock lock{mutex_};
  lines_.push_back(std::move(line));
}

bool TwoClients::is_locked(const std::string& key) const {
  return server.call({"EXISTS", "lock:" + key}) == "1";
}

bool TwoClients::is_claimed(const std::string& key) const {
  return server.call({"EXISTS", "holdfast:claim:lock:" + key}) == "1";
}

bool TwoClients::is_watched(const std::string& key) const {
  return !server.call({"PUBSUB", "NUMSUB", "redisson_lock__channel:{lock:" + key + "}"})
              .ends_with(" 0");
}

Trio::Trio()
    : replica("replicaof 127.0.0.1 " + std::to_string(primary.port())),
      sentinel("requirepass watchword", Server::Mode::sentinel) {
  const bool replicating = eventually([this] {
    return primary.call({"INFO", "replication"}).contains("state=online") &&
           replica.call({"ROLE"}).contains("connected");
  });
  // Only now, as a Sentinel that finds no replica looks again after ten seconds.
  sentinel.call({"SENTINEL", "MONITOR", "locks", "127.0.0.1", std::to_string(primary.port()), "1"});
  sentinel.call(
      {"SENTINEL", "SET", "locks", "down-after-milliseconds", "1000", "failover-timeout", "3000"});
  const bool watching = eventually([this] {
    return sentinel.call({"SENTINEL", "REPLICAS", "locks"}).contains("master-link-status ok");
  });
  if (!replicating || !watching) throw std::runtime_error{"the replica did not come up"};
}

std::string Trio::url() const {
  return "redis+sentinel://" + sentinel.address() + "/locks?sentinel_password=watchword";
}

}  // namespace holdfast::lock
