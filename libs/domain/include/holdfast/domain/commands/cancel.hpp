#pragma once

#include "holdfast/domain/rules/ending.hpp"
#include "holdfast/domain/rules/look_up.hpp"

namespace holdfast {

struct Cancel {
  ReservationId id;
  Cancellation cancellation;
  Actor actor;
  std::optional<std::int64_t> version;

  void needs(Needs& needs) const {
    const Reservation* reservation = look_up_reservation(needs, id);
    if (reservation != nullptr && reservation->is_live()) {
      need_to_end(needs, *reservation);
    }
  }

  [[nodiscard]] Outcome decide(const WorkingSet& state, Instant now) const {
    auto draft = Draft::of(state, now, id, actor, version);
    if (!draft) return refusal_of(draft);
    const Reservation& reservation = draft->reservation();
    if (!actor.is_operator() && cancellation.by != actor.party) {
      return refuse(Code::forbidden, "a token cancels in its own role only");
    }
    if (reservation.status == ReservationStatus::cancelled) return draft->finish();
    if (!reservation.is_live()) return cannot_be("cancelled", reservation);
    const bool start_is_ahead = reservation.start > now;
    if (!actor.is_operator() && reservation.status == ReservationStatus::confirmed &&
        !start_is_ahead) {
      return refuse(Code::forbidden,
                    "a token cancels a confirmed reservation only if its start is known and ahead");
    }
    cancel(*draft, cancellation);
    return draft->finish();
  }
};

}  // namespace holdfast
