#include "holdfast/store/outbox.hpp"

#include <algorithm>
#include <optional>

#include "layouts.hpp"
#include "pg/connection.hpp"

namespace holdfast::store {
namespace {

constexpr auto select_batches = R"sql(
  SELECT outbox.id, e.*
    FROM (SELECT id FROM outbox WHERE id <> ALL ($1) ORDER BY id LIMIT $2) AS outbox,
         LATERAL (SELECT subject, sequence, id, type, time, traceparent, data
                    FROM events WHERE batch = outbox.id OFFSET 0) AS e
   LIMIT $3)sql";

// If a crash undoes the delete, the events are only sent again, so it need not wait for the disk.
constexpr auto delete_batches = R"sql(
  DELETE FROM outbox
   WHERE id = ANY ($1) AND (SELECT set_config('synchronous_commit', 'off', true)) = 'off')sql";

// The relay names every batch in flight in each read, so there must not be very many.
constexpr std::int64_t most_batches = 128;

OutboxPage select_page(pg::Connection& connection, std::span<const std::int64_t> in_flight,
                       std::int64_t batches, std::optional<std::int64_t> events) {
  OutboxPage page;
  std::int64_t found = 0;
  connection.run(select_batches, pg::Arrays::of(in_flight) + pg::parameters(batches, events),
                 [&](pg::Row row) {
                   const auto id = row.next<std::int64_t>();
                   if (page.batches.empty() || page.batches.back().id != id) {
                     page.batches.push_back({.id = id});
                   }
                   row.read(page.batches.back().events.emplace_back());
                   ++found;
                 });
  // The last batch may have been cut short.
  const bool cut = found > 0 && found == events;
  page.more = cut || (found > 0 && std::ssize(page.batches) == batches);
  if (cut) page.batches.pop_back();
  return page;
}

}  // namespace

OutboxPage Outbox::read(std::span<const std::int64_t> in_flight, std::int64_t most_events) {
  pg::Connection& connection = leadership_.connection();
  OutboxPage page =
      select_page(connection, in_flight, std::min(most_batches, most_events), most_events + 1);
  if (page.more && page.batches.empty()) page = select_page(connection, in_flight, 1, std::nullopt);
  for (OutboxBatch& batch : page.batches) {
    if (!std::ranges::is_sorted(batch.events, {}, &StoredEvent::sequence)) {
      std::ranges::stable_sort(batch.events, {}, &StoredEvent::sequence);
    }
  }
  return page;
}

void Outbox::remove(std::span<const std::int64_t> batches) {
  leadership_.connection().run(delete_batches, pg::Arrays::of(batches));
}

}  // namespace holdfast::store
