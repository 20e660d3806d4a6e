#include "holdfast/lock/guard.hpp"

#include <utility>

#include "keeper.hpp"

namespace holdfast::lock {

std::uint64_t Lease::token() const noexcept {
  return hold_ ? hold_->token : 0;
}

bool Lease::held() const noexcept {
  return hold_ && Clock::now() < hold_->deadline.load();
}

std::stop_token Lease::lost() const noexcept {
  return hold_ ? hold_->lost.get_token() : std::stop_token{};
}

Guard::Guard(detail::Keeper& keeper, std::shared_ptr<detail::Hold> hold) noexcept
    : keeper_(&keeper) {
  lease_.hold_ = std::move(hold);
}

Guard& Guard::operator=(Guard&& other) noexcept {
  if (this != &other) {
    release();
    keeper_ = other.keeper_;
    lease_ = std::move(other.lease_);
  }
  return *this;
}

Guard::~Guard() {
  release();
}

Release Guard::release(std::function<void()> meanwhile) noexcept {
  if (*this) return keeper_->release(std::exchange(lease_.hold_, nullptr), std::move(meanwhile));
  if (meanwhile) meanwhile();
  return Release::released;
}

void Guard::leave_thread() {
  if (*this) keeper_->leave_thread(*lease_.hold_);
}

}  // namespace holdfast::lock
