#include "holdfast/lock/locks.hpp"

#include <algorithm>
#include <stdexcept>

#include "acquisition.hpp"
#include "agenda.hpp"
#include "core.hpp"

namespace holdfast::lock {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t key_size_limit = 1024;
constexpr std::size_t key_count_limit = 65'536;
constexpr std::chrono::milliseconds longest = std::chrono::days{365};
// Lua counts exactly up to 2^53; this leaves room for the tokens that follow.
constexpr std::uint64_t token_limit = std::uint64_t{1} << 52U;

void require(bool condition, const char* rule) {
  if (!condition) throw std::invalid_argument{rule};
}

void validate(const Options& options) {
  require(options.wait >= 0ms && options.wait <= longest, "wait must be from 0 to 365 days");
  require(options.lease >= 100ms && options.lease <= longest,
          "lease must be from 100 ms to 365 days");
  require(options.max_hold > 0ms && options.max_hold <= longest,
          "max_hold must be from 1 ms to 365 days");
}

void validate(std::span<const Request> requests) {
  std::size_t count = 0;
  for (const Request& request : requests) {
    count += request.keys.size();
    for (const std::string& key : request.keys) {
      require(!key.empty() && key.size() <= key_size_limit, "a key must have 1 to 1024 bytes");
    }
  }
  require(count <= key_count_limit, "one call takes at most 65536 keys");
}

}  // namespace

struct Locks::Impl : detail::Core {
  using Core::Core;
};

Locks::Locks(const Config& config) : impl_(std::make_unique<Impl>(config)) {}

Locks::~Locks() = default;

Result<Guard> Locks::acquire(std::string_view key, const Options& options) {
  return acquire_all({std::string{key}}, options);
}

Result<Guard> Locks::acquire_all(std::vector<std::string> keys, const Options& options) {
  require(!keys.empty(), "there must be at least one key");
  const Request request{.keys = keys};
  validate({&request, 1});
  validate(options);
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return detail::Acquisition{*impl_, std::move(keys), options}.run();
}

Result<Batch> Locks::try_batch(std::span<const Request> requests, const Options& options) {
  validate(requests);
  validate(options);
  const detail::Bid bid{.owner = impl_->new_owner(),
                        .claimant = impl_->id,
                        .lease = options.lease,
                        .claim_life = detail::claim_life,
                        .requests = requests};
  auto attempt = impl_->attempt(bid, options.max_hold);
  if (attempt) return std::move(attempt->batch);
  if (attempt.error().sent) {
    const detail::Agenda agenda{requests};
    impl_->keeper.abandon(
        {.owner = bid.owner, .keys = {agenda.keys().begin(), agenda.keys().end()}});
  }
  return std::unexpected{detail::unavailable(attempt.error())};
}

Watch Locks::watch(std::string_view key, std::function<void()> callback) {
  require(callback != nullptr, "a watch needs a callback");
  return impl_->subscriber.watch(impl_->protocol.channel(key), std::move(callback));
}

void Locks::await_callbacks() {
  impl_->subscriber.await_callbacks();
}

bool Locks::available() const noexcept {
  return impl_->link.available();
}

Result<std::vector<HeldLock>> Locks::list(std::string_view starting_with, std::size_t limit) {
  return impl_->protocol.list(starting_with, limit).transform_error(detail::unavailable);
}

Result<void> Locks::raise_tokens_above(std::uint64_t token) {
  require(token <= token_limit, "a token is at most 2^52");
  return impl_->protocol.raise_token(token).transform_error(detail::unavailable);
}

}  // namespace holdfast::lock
