#pragma once

#include <chrono>
#include <memory>

#include "holdfast/events/config.hpp"
#include "holdfast/events/event.hpp"

namespace holdfast::events {

// Reads the whole topic alone, in no group, and leaves no trace on the broker. For one thread.
class Reader {
 public:
  enum class Start { oldest, now };

  // Throws if no broker answers, or if there is no topic.
  Reader(const Config& config, Start start);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // Hands over the events that have come, after waiting up to `wait` for the first.
  void poll(std::chrono::milliseconds wait, const Handler& handler);

  // Whether it has handed over all that the topic held when the reader was made.
  [[nodiscard]] bool caught_up() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace holdfast::events
