#include "payment.hpp"

#include <algorithm>

namespace holdfast::sandbox {

Amount Payment::sum_of(RefundStatus wanted) const {
  Amount sum = 0;
  for (const Refund& refund : refunds) {
    if (refund.status == wanted) sum += refund.amount;
  }
  return sum;
}

Amount Payment::balance() const {
  return std::max<Amount>(
      0, captured() - sum_of(RefundStatus::succeeded) - sum_of(RefundStatus::pending));
}

std::int64_t unix_seconds(base::Timestamp time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

Amount minor_per_major(Currency currency) {
  Amount units = 1;
  for (int digit = 0; digit < currency.exponent(); ++digit) units *= 10;
  return units;
}

}  // namespace holdfast::sandbox
