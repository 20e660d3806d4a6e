#include "holdfast/domain/working_set.hpp"

#include <algorithm>

namespace holdfast {
namespace {

void apply_move(WorkingSet& state, const UnitMove& move) {
  if (state.resources.find(move.resource)->kind == ResourceKind::timed) {
    Occupancy& occupancy = state.occupancy.at(move.resource);
    if (!occupancy.knows(move.period)) {
      throw std::logic_error("a command moved units in a period that it had not asked for");
    }
    if (!occupancy.stored) occupancy.stored = occupancy.timeline;
    occupancy.timeline.add(move.period, move.delta);
  } else {
    state.resources.edit(move.resource).taken += move.delta;
  }
  if (state.holdings.empty()) return;
  if (const auto loaded = state.holdings.find({move.resource, move.customer});
      loaded != state.holdings.end()) {
    loaded->second.timeline.add(move.period, move.delta);
  }
}

void index_payments(WorkingSet& state, const Reservation& reservation) {
  for (const Payment& payment : reservation.payments) {
    state.payment_owners.load(payment.uid, reservation.id);
  }
}

}  // namespace

bool Occupancy::knows(const Period& period) const {
  const auto after = known.upper_bound(period.starts_at);
  return after != known.begin() && std::prev(after)->second >= period.ends_at;
}

void Occupancy::learn(const Period& period) {
  Period joined = period;
  auto next = known.upper_bound(period.ends_at);
  while (next != known.begin() && std::prev(next)->second >= period.starts_at) {
    --next;
    joined = {.starts_at = std::min(joined.starts_at, next->first),
              .ends_at = std::max(joined.ends_at, next->second)};
    next = known.erase(next);
  }
  known.emplace(joined.starts_at, joined.ends_at);
}

void WorkingSet::load(Reservation reservation) {
  index_payments(*this, reservation);
  const ReservationId id = reservation.id;
  reservations.load(id, std::move(reservation));
}

void WorkingSet::apply(Decision decision) {
  for (const UnitMove& move : decision.moves) apply_move(*this, move);
  if (auto& reservation = decision.reservation) {
    index_payments(*this, *reservation);
    const ReservationId id = reservation->id;
    reservations.put(id, std::move(*reservation));
  }
  if (const auto& resource = decision.resource) resources.put(resource->id, *resource);
  if (const auto& coupon = decision.coupon) coupons.put(coupon->id, *coupon);
  if (const auto& account = decision.account) accounts.put(account->name, *account);
  if (const auto& like = decision.like) likes.put({like->resource, like->customer}, *like);
  if (const auto& payout = decision.payout) payouts.put(payout->reference, *payout);
  for (const Claim& claim : decision.claims) claims.put({claim.coupon, claim.customer}, claim);
  for (Entry& entry : decision.entries) {
    if (const auto loaded = balances.find({entry.account, entry.money.currency});
        loaded != balances.end()) {
      loaded->second += entry.money.amount;
    }
    new_entries.push_back(std::move(entry));
  }
}

const Reservation* WorkingSet::reservation_of(const MerchantUid& payment) const {
  const ReservationId* owner = payment_owners.find(payment);
  return owner == nullptr ? nullptr : reservations.find(*owner);
}

}  // namespace holdfast
