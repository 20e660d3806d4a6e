#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "holdfast/domain/ids.hpp"

namespace holdfast::payment {

// Anyone can send a hint, so each payment has an allowance of questions to its provider that turn
// up nothing new: a few at once, then one every few seconds. Safe from any thread.
class Allowance {
 public:
  [[nodiscard]] bool take(const MerchantUid& payment);
  // The question was worth asking.
  void give_back(const MerchantUid& payment);

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  // When each allowance will be full again. Those that are full are dropped.
  std::map<MerchantUid, Clock::time_point> full_at_;
  Clock::time_point next_clean_up_;
};

}  // namespace holdfast::payment
