#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "holdfast/lock/error.hpp"
#include "holdfast/lock/guard.hpp"
#include "holdfast/lock/observer.hpp"
#include "holdfast/lock/watch.hpp"

namespace holdfast::lock {

struct Config {
  // redis[s]://[[user]:password@]host[:port][/db]
  // redis[s]+sentinel://[[user]:password@]host[:port][,host[:port]...]/<primary's name>[/db]
  //     [?sentinel_user=...&sentinel_password=...]
  std::string url;
  // PEM certificates to trust for TLS. Empty: the system's.
  std::string ca_file;
  // Key "reservation:7" is "lock:reservation:7" in Redis, and to Redisson.
  std::string prefix = "lock:";
  // For connecting and for each reply. After one miss, calls fail at once until Redis is back.
  std::chrono::milliseconds timeout{400};
  // Optional. It must outlive the Locks.
  Observer* observer = nullptr;
};

struct Options {
  // Zero makes one attempt. `try_batch` ignores `wait` and `cancel`.
  std::chrono::milliseconds wait{5'000};
  // How long the keys outlast a dead holder; at least 100 ms. Renewed three times as often.
  std::chrono::milliseconds lease{3'000};
  // When a holder counts as hung, and loses its lease.
  std::chrono::milliseconds max_hold{60'000};
  std::stop_token cancel;
};

struct Request {
  // Borrowed for the call. May repeat a key; with none, the request is granted.
  Keys keys;
  // The request's place in line. Pass the same value at every retry.
  Clock::time_point waiting_since;
};

struct Batch {
  // Holds the keys of all granted requests; empty if there are none.
  Guard guard;
  // One for each request: nothing if granted, or else the index in its `keys` of one to wait for.
  std::vector<std::optional<std::size_t>> blocked_by;
};

struct HeldLock {
  std::string key;
  // Ours is "<host>:<pid>:<random>:<serial>", Redisson's "<client>:<thread>". Empty for a key that
  // is not a hash: the value of a SET NX lock is its holder's secret.
  std::string holder;
  // Known for Holdfast's holders only.
  std::optional<std::chrono::milliseconds> age;
  std::optional<std::uint64_t> token;
  // Nothing if the key never expires.
  std::optional<std::chrono::milliseconds> expires_in;
  // Clients that listen for its release, Redisson's among them. Each may have many threads waiting.
  std::size_t waiting_clients = 0;
  // Of the waiter that has claimed the next turn.
  std::optional<std::chrono::milliseconds> longest_wait;
};

// A client for locks in Redis. Thread-safe; a process needs only one.
// Empty keys and options out of range throw std::invalid_argument.
class Locks {
 public:
  // Waits briefly for the first connection. If Redis is not there, it goes on trying in the
  // background; only a fault of the configuration throws ConfigError.
  explicit Locks(const Config& config);
  Locks(const Locks&) = delete;
  Locks& operator=(const Locks&) = delete;
  Locks(Locks&&) = delete;
  Locks& operator=(Locks&&) = delete;
  ~Locks();

  // Runs `work(lease)` under the lock, and releases after it returns or throws. Commit inside it.
  template <class Work>
  [[nodiscard]] auto with_lock(std::string_view key, const Options& options, Work&& work) {
    return with_locks({std::string{key}}, options, std::forward<Work>(work));
  }

  template <class Work>
  [[nodiscard]] Result<std::invoke_result_t<Work, const Lease&>> with_locks(
      std::vector<std::string> keys, const Options& options, Work&& work) {
    return acquire_all(std::move(keys), options).transform([&](const Guard& guard) {
      return std::invoke(std::forward<Work>(work), guard.lease());
    });
  }

  [[nodiscard]] Result<Guard> acquire(std::string_view key, const Options& options = {});

  // Takes all the keys at once or none, so their order does not matter.
  [[nodiscard]] Result<Guard> acquire_all(std::vector<std::string> keys,
                                          const Options& options = {});

  // One round trip that never waits for a key, for callers with queues of their own. Each request
  // gets all its keys or none; they have one owner, so they may share keys. Retry a blocked request
  // when a watch fires and at least every 100 ms, which keeps its claim to the next turn alive.
  // The only failure is `unavailable`.
  [[nodiscard]] Result<Batch> try_batch(std::span<const Request> requests,
                                        const Options& options = {});

  // Calls back when the key may have become free, and once when the subscription is in place.
  // It is only a hint: expiry and SET NX holders send none. The callback runs on a thread of the
  // library, never inside this call; it must be quick and must not throw.
  Watch watch(std::string_view key, std::function<void()> callback);

  // Returns when no callback of an already destroyed Watch is running. Call it before destroying
  // what such callbacks use.
  void await_callbacks();

  // One atomic read. While false, every call that needs Redis gets `unavailable` without trying.
  [[nodiscard]] bool available() const noexcept;

  // Up to `limit` held locks whose keys start with `starting_with`, sorted by key. Uses SCAN.
  [[nodiscard]] Result<std::vector<HeldLock>> list(std::string_view starting_with = {},
                                                   std::size_t limit = 10'000);

  // Makes all later tokens larger than `token`: for when Redis lost its data and its clock is
  // behind.
  [[nodiscard]] Result<void> raise_tokens_above(std::uint64_t token);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace holdfast::lock
