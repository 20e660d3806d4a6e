#pragma once

#include "holdfast/domain/needs.hpp"

namespace holdfast {

struct ClaimCoupon {
  CouponId id;
  CustomerId customer;

  void needs(Needs& needs) const {
    needs.coupon(id);
    needs.claim(id, customer);
  }

  [[nodiscard]] Outcome decide(const WorkingSet& state, Instant now) const {
    const Coupon* coupon = state.coupons.find(id);
    if (coupon == nullptr) return not_found("coupon", id.text);
    if (state.claims.find({id, customer}) != nullptr) {
      return refuse(Code::already_claimed, "this customer has claimed coupon " + id.text);
    }
    if (const auto valid = coupon->check_valid(now); !valid) return refusal_of(valid);
    if (coupon->claimed >= coupon->stock) {
      return refuse(Code::sold_out, "none is left of coupon " + id.text);
    }
    Decision decision{.coupon = *coupon,
                      .claims = {{.coupon = id, .customer = customer, .created_at = now}}};
    ++decision.coupon->claimed;
    decision.emit(EventType::coupon_claimed);
    return decision;
  }
};

}  // namespace holdfast
