#pragma once

#include <memory>
#include <string>

#include "holdfast/base/metrics.hpp"
#include "holdfast/events/config.hpp"

namespace holdfast::events {

// Moves the outbox to Kafka in the background: at least once, and first deliveries in order for
// each subject. Every replica runs one, and the database elects the one that works. It waits by
// itself for a database or a broker that is away.
class Relay {
 public:
  Relay(Config config, std::string database_url, base::Metrics& metrics);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  // Gives what is left a second to be delivered. The rest stays in the outbox for the next relay.
  ~Relay();

  // After a commit, so that its events need not wait for the next poll. Cheap, from any thread.
  void wake();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace holdfast::events
