#include "watches.hpp"

namespace holdfast::engine {
namespace {

constexpr std::chrono::seconds kept_for{1};

}  // namespace

Watches::~Watches() {
  {
    const std::scoped_lock lock(mutex_);
    watched_.clear();
  }
  locks_->await_callbacks();
}

void Watches::watch(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  Watched& entry = watched_[key];
  entry.wanted_at = Clock::now();
  if (!entry.watch) entry.watch = locks_->watch(key, [this, key] { released(key); });
}

bool Watches::released_since(const std::string& key, Clock::time_point time) {
  const std::scoped_lock lock(mutex_);
  const auto entry = watched_.find(key);
  return entry != watched_.end() && entry->second.released_at >= time;
}

void Watches::drop_unused() {
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  if (now < next_drop_) return;
  next_drop_ = now + kept_for;
  std::erase_if(watched_,
                [&](const auto& entry) { return now - entry.second.wanted_at > kept_for; });
}

void Watches::released(const std::string& key) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto entry = watched_.find(key); entry != watched_.end()) {
      entry->second.released_at = Clock::now();
    }
  }
  on_release_(key);
}

}  // namespace holdfast::engine
