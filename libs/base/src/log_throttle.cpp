#include "holdfast/base/log_throttle.hpp"

#include <utility>
#include <vector>

namespace holdfast::log {

void Throttle::write(Level level, std::string_view message, Fields fields) {
  const std::scoped_lock lock{mutex_};
  const auto now = std::chrono::steady_clock::now();
  if (now < quiet_until_) {
    ++suppressed_;
    return;
  }
  quiet_until_ = now + interval_;
  std::vector<Field> all{fields};
  if (suppressed_ > 0) all.emplace_back("suppressed", std::exchange(suppressed_, 0));
  log::write(level, message, all);
}

}  // namespace holdfast::log
