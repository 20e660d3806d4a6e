#pragma once

#include "holdfast/domain/needs.hpp"
#include "holdfast/domain/rules/draft.hpp"
#include "holdfast/domain/rules/upkeep.hpp"

namespace holdfast {

// Commits the intent to make a payment's next call to its provider, and keeps other workers off it.
struct StartChore {
  static constexpr std::chrono::seconds claim{10};

  MerchantUid uid;
  // How long a refund that was sent may still be under way at this provider.
  std::chrono::seconds resend_after{};

  void needs(Needs& needs) const { needs.reservation_of(uid); }

  [[nodiscard]] Outcome decide(const WorkingSet& state, Instant now) const {
    auto draft = Draft::of(state, now, uid);
    if (!draft) return refusal_of(draft);
    Payment& payment = draft->payment();
    if (!payment.upkeep.due_at || payment.upkeep.due_at > now) {
      return refuse(Code::wrong_state, "nothing is due");
    }
    payment.upkeep.claimed = true;
    payment.upkeep.due_at = now + claim;
    if (next_chore(payment) == Chore::send_refund) {
      Attempt& attempt = payment.refund(payment.next_refund()->id)->attempt;
      if (attempt.sends++ == 0) attempt.balance_before = payment.provider_balance();
      payment.upkeep.due_at = now + std::max(claim, resend_after);
    }
    return draft->finish();
  }
};

}  // namespace holdfast
