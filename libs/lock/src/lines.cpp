#include "lines.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace holdfast::lock::detail {
namespace {

// During hand-overs the key is never seen free. Our own kind can claim it, but other clients
// depend on an ordinary release now and then.
constexpr std::chrono::milliseconds longest_streak{2};

}  // namespace

Place::Place(Lines& lines, std::vector<std::string> keys) : lines_(lines), keys_(std::move(keys)) {
  const std::scoped_lock lock{lines_.mutex_};
  arrival_ = ++lines_.arrivals_;
  const auto busy = std::ranges::find_if(
      keys_, [this](const std::string& key) { return lines_.lines_.contains(key); });
  if (busy != keys_.end()) awaited_ = busy - keys_.begin();
  join();
}

bool Place::may_ask() {
  const std::scoped_lock lock{lines_.mutex_};
  woken_ = false;
  return is_next(lines_.lines_.at(awaited()));
}

void Place::sleep_until(Clock::time_point time) {
  std::unique_lock lock{lines_.mutex_};
  changed_.wait_until(lock, time, [this] { return woken_; });
}

void Place::wake() {
  {
    const std::scoped_lock lock{lines_.mutex_};
    woken_ = true;
  }
  changed_.notify_one();
}

bool Place::wait_for(std::size_t key) {
  if (key == awaited_) return false;
  const std::scoped_lock lock{lines_.mutex_};
  step_out();
  awaited_ = key;
  join();
  return true;
}

void Place::hold() {
  const std::scoped_lock lock{lines_.mutex_};
  if (state_ == State::gone) return;  // The lease was lost before we got here.
  for (const std::string& key : keys_) ++lines_.lines_[key].holders;
  step_out();
  state_ = State::holding;
}

void Place::leave() {
  const std::scoped_lock lock{lines_.mutex_};
  const State was = std::exchange(state_, State::gone);
  if (was == State::waiting) step_out();
  if (was != State::holding) return;
  for (const std::string& key : keys_) {
    --lines_.lines_.at(key).holders;
    advance(key);
  }
}

bool Place::hand_over() {
  {
    const std::scoped_lock lock{lines_.mutex_};
    if (keys_.size() > 1) return false;
    Lines::Line& line = lines_.lines_.at(keys_.front());
    if (line.waiting.empty()) return false;
    if (const auto now = Clock::now(); now >= line.hand_overs_until) {
      line.hand_overs_until = now + longest_streak;
      return false;
    }
  }
  leave();
  return true;
}

void Place::join() {
  auto& waiting = lines_.lines_[awaited()].waiting;
  const auto earlier =
      std::ranges::find_if(std::views::reverse(waiting),
                           [this](const Place* other) { return other->arrival_ < arrival_; });
  position_ = waiting.insert(earlier.base(), this);
}

void Place::step_out() {
  auto& waiting = lines_.lines_.at(awaited()).waiting;
  const bool was_first = position_ == waiting.begin();
  waiting.erase(position_);
  if (was_first) advance(awaited());
}

void Place::advance(const std::string& key) {
  const auto found = lines_.lines_.find(key);
  const Lines::Line& line = found->second;
  if (line.waiting.empty()) {
    if (line.holders == 0) lines_.lines_.erase(found);
  } else if (Place& first = *line.waiting.front(); first.is_next(line)) {
    first.woken_ = true;
    first.changed_.notify_one();
  }
}

// A waiter for several keys asks even while one of us holds this one, to tend its other claims.
bool Place::is_next(const Lines::Line& line) const {
  return line.waiting.front() == this && (line.holders == 0 || keys_.size() > 1);
}

}  // namespace holdfast::lock::detail
