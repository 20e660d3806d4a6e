#include "allowance.hpp"

#include <algorithm>

namespace holdfast::payment {
namespace {

constexpr std::chrono::seconds refill{3};
constexpr int at_once = 4;

}  // namespace

bool Allowance::take(const MerchantUid& payment) {
  const auto now = Clock::now();
  const std::scoped_lock lock(mutex_);
  if (now >= next_clean_up_) {
    next_clean_up_ = now + refill;
    std::erase_if(full_at_, [&](const auto& entry) { return entry.second <= now; });
  }
  Clock::time_point& full_at = full_at_[payment];
  const auto after_taking = std::max(full_at, now) + refill;
  if (after_taking > now + at_once * refill) return false;
  full_at = after_taking;
  return true;
}

void Allowance::give_back(const MerchantUid& payment) {
  const std::scoped_lock lock(mutex_);
  if (const auto entry = full_at_.find(payment); entry != full_at_.end()) entry->second -= refill;
}

}  // namespace holdfast::payment
