#pragma once

#include "holdfast/domain/payment.hpp"
#include "holdfast/providers/provider.hpp"

namespace holdfast::providers {

inline Order order_of(const Payment& payment) {
  return {.merchant_uid = payment.uid,
          .due = payment.due,
          .provider_payment_id = payment.provider_payment_id,
          .created_at = payment.created_at};
}

}  // namespace holdfast::providers
