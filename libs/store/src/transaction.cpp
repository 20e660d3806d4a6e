#include "holdfast/store/transaction.hpp"

#include "layouts.hpp"
#include "load.hpp"
#include "save.hpp"

namespace holdfast::store {
namespace {

constexpr auto lock_reservations =
    "SELECT id FROM reservations WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE SKIP LOCKED";
constexpr auto lock_resources =
    "SELECT id FROM resources WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE SKIP LOCKED";
constexpr auto lock_coupons =
    "SELECT id FROM coupons WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE SKIP LOCKED";
constexpr auto lock_accounts =
    "SELECT name FROM accounts WHERE name = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED";

constexpr auto select_replies = R"sql(
  SELECT key, fingerprint, status,
         coalesce((SELECT data FROM events
                    WHERE subject = replies.subject AND sequence = replies.sequence), body),
         provisional, created_at, NULL, NULL
    FROM replies WHERE key = ANY ($1))sql";

// Strikes from `unlocked` each row that it locks.
template <typename Id>
void queue_locks(pg::Connection& connection, const char* sql, std::set<Id>& unlocked) {
  if (unlocked.empty()) return;
  connection.queue(sql, pg::Arrays::of(unlocked),
                   [&unlocked](pg::Row row) { unlocked.erase(row.next<Id>()); });
}

std::string text_of(const Uuid& id) {
  return id.text();
}

template <typename Tag>
std::string text_of(const Id<Tag>& id) {
  return id.text;
}

// A row that exists and was not locked is another transaction's. One that does not exist cannot be
// locked; its primary key stops two transactions from both creating it.
template <typename Id, typename Entity>
void add_skipped(std::set<Key>& skipped, KeyKind kind, const std::set<Id>& unlocked,
                 const Table<Id, Entity>& loaded) {
  for (const Id& id : unlocked) {
    if (loaded.find(id) != nullptr) skipped.insert({.kind = kind, .id = text_of(id)});
  }
}

}  // namespace

Transaction::Transaction(Database& database, const std::set<Key>& keys,
                         std::span<const Uuid> reply_keys)
    : connection_(database.lease()) {
  Reads roots;
  for (const Key& key : keys) roots.add_root(key);
  Reads unlocked = roots;

  connection_->queue("BEGIN");
  queue_locks(*connection_, lock_reservations, unlocked.reservations);
  queue_locks(*connection_, lock_resources, unlocked.resources);
  queue_locks(*connection_, lock_coupons, unlocked.coupons);
  queue_locks(*connection_, lock_accounts, unlocked.accounts);
  connection_->queue("SELECT clock_timestamp()", {}, [this](pg::Row row) { row.read(now_); });
  if (!reply_keys.empty()) {
    connection_->queue(select_replies, pg::Arrays::of(reply_keys), [this](pg::Row row) {
      const auto reply = row.next<StoredReply>();
      replies_.emplace(reply.key, reply);
    });
  }
  load(roots);

  add_skipped(skipped_, KeyKind::reservation, unlocked.reservations, state_.reservations);
  add_skipped(skipped_, KeyKind::resource, unlocked.resources, state_.resources);
  add_skipped(skipped_, KeyKind::coupon, unlocked.coupons, state_.coupons);
  add_skipped(skipped_, KeyKind::account, unlocked.accounts, state_.accounts);
}

void Transaction::load(const Reads& reads) {
  store::load(*connection_, reads, state_);
}

void Transaction::commit(Journal journal) {
  queue_changes(*connection_, state_, std::move(journal));
  // With nothing to store, a commit would still wait for the disk on account of the row locks.
  connection_->run(connection_->has_queued() ? "COMMIT" : "ROLLBACK");
}

void look_up(Database& database, const Reads& reads, WorkingSet& state) {
  const auto connection = database.lease();
  connection->queue(begin_snapshot);
  load(*connection, reads, state, "COMMIT");
}

}  // namespace holdfast::store
