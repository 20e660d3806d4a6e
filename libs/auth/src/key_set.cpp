#include "key_set.hpp"

#include <stdexcept>
#include <string>
#include <utility>

namespace holdfast::auth {

KeySet::KeySet(TokenConfig config)
    : config_(std::move(config)), job_("jwks", config_.jwks_pause, [this] {
        fetch_if_due();
        return base::PeriodicJob::Next::after_interval;
      }) {}

KeySet::~KeySet() {
  client_.cancel();
}

std::shared_ptr<const KeySet::Snapshot> KeySet::snapshot() {
  const std::scoped_lock lock{mutex_};
  return snapshot_;
}

KeySet::Finding KeySet::examine(const Token& token) {
  const auto known = snapshot();
  if (!known) return Finding::cannot_tell_yet;
  const std::string_view id = text_at(token.header, "kid");
  for (const PublicKey& key : known->keys) {
    if (!id.empty() && key.id != id) continue;
    if (key.has_signed(token)) return Finding::signed_by_it;
    if (!id.empty()) return Finding::not_signed_by_it;
  }
  if (!key_missed_.exchange(true)) job_.wake();
  const bool fresh = Clock::now() - known->fetched_at < config_.jwks_pause;
  return fresh || id.empty() ? Finding::not_signed_by_it : Finding::cannot_tell_yet;
}

void KeySet::fetch_if_due() {
  const auto now = Clock::now();
  if (now < pause_until_) return;
  const auto known = snapshot();
  const bool missed = key_missed_.exchange(false);
  if (known && !missed && now - known->fetched_at < config_.jwks_refresh) return;
  pause_until_ = now + config_.jwks_pause;

  const auto reply = client_.send({.url = config_.jwks_url});
  if (!reply) throw std::runtime_error{"HOLDFAST_JWKS_URL: " + reply.error().message};
  if (!reply->ok()) {
    throw std::runtime_error{"HOLDFAST_JWKS_URL answered " + std::to_string(reply->status)};
  }
  auto fetched =
      std::make_shared<const Snapshot>(parse_key_set(reply->body, config_.algorithm), Clock::now());
  const std::scoped_lock lock{mutex_};
  snapshot_ = std::move(fetched);
}

}  // namespace holdfast::auth
