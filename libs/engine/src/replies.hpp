#pragma once

#include <map>
#include <optional>

#include "holdfast/engine/submission.hpp"
#include "holdfast/store/transaction.hpp"

namespace holdfast::engine {

// The idempotency records of one transaction: those that are stored, and those of its own commands.
class Replies {
 public:
  Replies(const std::map<Uuid, store::StoredReply>& stored, Instant now)
      : stored_(&stored), now_(now) {}

  // The answer, if the request has been seen and its command must not run.
  [[nodiscard]] std::optional<Result> answer_to(const Idempotency& request) const;
  // A refusal is not remembered, and ends what a first commit had begun.
  void record(const Idempotency& request, const Result& result,
              std::span<const store::StoredEvent> events);
  void move_into(store::Journal& journal);

 private:
  [[nodiscard]] const store::StoredReply* find(const Uuid& key) const;

  const std::map<Uuid, store::StoredReply>* stored_;
  // Unset where a record is to be forgotten.
  std::map<Uuid, std::optional<store::StoredReply>> changed_;
  Instant now_;
};

}  // namespace holdfast::engine
