#pragma once

#include "holdfast/domain/needs.hpp"

namespace holdfast {

struct CreateCoupon {
  Coupon coupon;

  void needs(Needs& needs) const {
    needs.coupon(coupon.id);
    for (const ResourceId& resource : coupon.resources) needs.resource(resource);
  }

  [[nodiscard]] Outcome decide(const WorkingSet& state, Instant now) const {
    if (coupon.discount_rate.has_value() == coupon.discount_amount.has_value()) {
      return invalid("discount_bps", "or discount_amount is required, and not both");
    }
    if (coupon.discount_amount && !coupon.currency) {
      return invalid("currency", "is required with discount_amount");
    }
    if (coupon.valid.period().empty()) return invalid("ends_at", "must be after starts_at");
    for (const ResourceId& id : coupon.resources) {
      if (state.resources.find(id) == nullptr) return not_found("resource", id.text);
    }
    if (state.coupons.find(coupon.id) != nullptr) {
      return refuse(Code::already_exists, "coupon " + coupon.id.text + " exists");
    }
    Decision decision{.coupon = coupon};
    decision.coupon->created_at = now;
    decision.emit(EventType::coupon_created);
    return decision;
  }
};

}  // namespace holdfast
