#include "holdfast/store/outbox.hpp"

#include <algorithm>

#include "layouts.hpp"
#include "pg/connection.hpp"

namespace holdfast::store {
namespace {

constexpr auto select_batches = R"sql(
  SELECT outbox.id, e.*
    FROM (SELECT id FROM outbox WHERE id <> ALL ($1) ORDER BY id LIMIT $2) AS outbox,
         LATERAL (SELECT subject, sequence, id, type, time, traceparent, data
                    FROM events WHERE batch = outbox.id OFFSET 0) AS e)sql";

// If a crash undoes the delete, the events are only sent again, so it need not wait for the disk.
constexpr auto delete_batches = R"sql(
  DELETE FROM outbox
   WHERE id = ANY ($1) AND (SELECT set_config('synchronous_commit', 'off', true)) = 'off')sql";

}  // namespace

std::vector<OutboxBatch> Outbox::read(std::span<const std::int64_t> in_flight, int limit) {
  std::vector<OutboxBatch> batches;
  leadership_.connection().run(select_batches,
                               pg::Arrays::of(in_flight) + pg::parameters(std::int64_t{limit}),
                               [&](pg::Row row) {
                                 const auto id = row.next<std::int64_t>();
                                 if (batches.empty() || batches.back().id != id)
                                   batches.push_back({.id = id});
                                 row.read(batches.back().events.emplace_back());
                               });
  for (OutboxBatch& batch : batches) {
    if (!std::ranges::is_sorted(batch.events, {}, &StoredEvent::sequence)) {
      std::ranges::stable_sort(batch.events, {}, &StoredEvent::sequence);
    }
  }
  return batches;
}

void Outbox::remove(std::span<const std::int64_t> batches) {
  leadership_.connection().run(delete_batches, pg::Arrays::of(batches));
}

}  // namespace holdfast::store
