// A process that uses the library, for tests that kill one and for the comparison with Redisson.
// Usage: lock_worker URL, with one command a line on standard input.

#include <algorithm>
#include <atomic>
#include <exception>
#include <iostream>
#include <thread>

#include "holdfast/lock/locks.hpp"

namespace holdfast::lock {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

template <class Task>
std::vector<std::jthread> in_threads(int count, const Task& task) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(task, i);
  return threads;
}

Guard take(Locks& locks, const std::string& key, milliseconds lease = Options{}.lease) {
  auto guard = locks.acquire(key, {.wait = 1min, .lease = lease});
  if (!guard) throw std::runtime_error{guard.error().message};
  return std::move(*guard);
}

// Acquires and releases for a time. Prints a line for each thread: its waits in microseconds.
void cycle(Locks& locks, int threads, int keys, milliseconds time) {
  const auto end = Clock::now() + time;
  std::vector<std::vector<Clock::duration>> waits(threads);
  in_threads(threads, [&](int thread) {
    const std::string key = "cycle:" + std::to_string(thread % keys);
    for (auto start = Clock::now(); start < end; start = Clock::now()) {
      Guard guard = take(locks, key);
      waits[thread].push_back(Clock::now() - start);
      if (guard.release() != Release::released) throw std::runtime_error{"a release failed"};
    }
  });
  for (const auto& own : waits) {
    for (const Clock::duration wait : own) std::cout << wait / 1us << ' ';
    std::cout << '\n';
  }
}

// A thread waits for each of many keys that another client holds and then releases at once.
// Prints how many acquired, and the milliseconds from the release until the last had.
void crowd(Locks& locks, const Config& config, int size) {
  std::vector<std::string> keys;
  keys.reserve(size);
  for (int i = 0; i < size; ++i) keys.push_back("crowd:" + std::to_string(i));
  Locks other{config};
  Guard all = other.acquire_all(keys, {.lease = 30s}).value();

  std::atomic<int> acquired = 0;
  const auto threads = in_threads(size, [&](int thread) {
    const Guard guard = take(locks, keys[thread]);
    ++acquired;
  });
  const auto everyone_listens = [&] {
    const auto held = other.list("crowd:", keys.size()).value();
    return std::ranges::all_of(held, [](const HeldLock& each) { return each.waiting_clients > 0; });
  };
  while (!everyone_listens()) std::this_thread::sleep_for(500ms);

  const auto start = Clock::now();
  all.release();
  while (acquired < size) std::this_thread::sleep_for(10ms);
  std::cout << acquired << ' ' << (Clock::now() - start) / 1ms << '\n';
}

[[noreturn]] void hold(Locks& locks, const std::string& key, milliseconds lease) {
  const Guard guard = take(locks, key, lease);
  while (true) std::this_thread::sleep_for(1h);
}

template <class T>
T next() {
  T value{};
  if (!(std::cin >> value)) throw std::runtime_error{"a command lacks an argument"};
  return value;
}

void obey(const Config& config) {
  Locks locks{config};
  for (std::string command; std::cin >> command; std::cout << "done\n" << std::flush) {
    if (command == "cycle") {
      const auto threads = next<int>();
      const auto keys = next<int>();
      cycle(locks, threads, keys, milliseconds{next<int>()});
    } else if (command == "crowd") {
      crowd(locks, config, next<int>());
    } else if (command == "hold") {
      const auto key = next<std::string>();
      hold(locks, key, milliseconds{next<int>()});
    } else {
      throw std::runtime_error{"unknown command " + command};
    }
  }
}

}  // namespace
}  // namespace holdfast::lock

int main(int count, char** arguments) try {
  if (count != 2) throw std::runtime_error{"usage: lock_worker URL"};
  // Redisson's default timeout, so that a busy machine treats both alike.
  holdfast::lock::obey({.url = arguments[1], .timeout = std::chrono::seconds{3}});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
