#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "holdfast/store/leadership.hpp"
#include "holdfast/store/stored_event.hpp"

namespace holdfast::store {

// The events of one commit. Those of each subject are in order.
struct OutboxBatch {
  std::int64_t id = 0;
  std::vector<StoredEvent> events;
};

struct OutboxPage {
  std::vector<OutboxBatch> batches;
  // Further batches may be waiting.
  bool more = false;
};

// The relay's view of the database. `read` and `remove` throw unless it leads.
class Outbox {
 public:
  explicit Outbox(std::string database_url)
      : leadership_(std::move(database_url), Leadership::Job::relay) {}

  // See Leadership: without a call of `read` or `remove` for 5 s, the lead is lost.
  bool lead() { return leadership_.lead(); }
  // The lowest batches that are not in flight, in order. There is no cursor, because a batch with
  // a lower id can commit later. Batches come whole: with at most `most_events` between them, or
  // one alone.
  OutboxPage read(std::span<const std::int64_t> in_flight, std::int64_t most_events);
  void remove(std::span<const std::int64_t> batches);

 private:
  Leadership leadership_;
};

}  // namespace holdfast::store
