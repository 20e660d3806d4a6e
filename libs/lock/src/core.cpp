#include "core.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include <unistd.h>

namespace holdfast::lock::detail {
namespace {

// Host and process are for whoever lists the locks; the random part makes it unique.
std::string client_id() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  std::ranges::replace(host, ' ', '_');  // A space separates the parts of a claim.
  std::random_device entropy;
  const auto random = std::uniform_int_distribution<std::uint64_t>{}(entropy);
  return std::string{host.data()} + ':' + std::to_string(::getpid()) + ':' + std::to_string(random);
}

}  // namespace

Error unavailable(const Fault& fault) {
  return {.failure = Failure::unavailable, .message = "Redis is unavailable: " + fault.reason};
}

Core::Core(const Config& config)
    : id(client_id()),
      observer(config.observer != nullptr ? *config.observer : no_observer),
      dialer(config),
      link(dialer, observer),
      protocol(link, config.prefix),
      subscriber(dialer, link, observer),
      keeper(protocol, link, observer) {}

std::string Core::new_owner() {
  return id + ':' + std::to_string(++owners);
}

Answer<Attempt> Core::attempt(const Bid& bid, std::chrono::milliseconds max_hold,
                              std::shared_ptr<Place> place) {
  const auto sent = Clock::now();
  Answer<Award> award = protocol.take(bid);
  if (!award) return std::unexpected{std::move(award.error())};
  Attempt attempt{.batch = {.blocked_by = std::move(award->blocked_by)},
                  .retry_after = award->retry_after};
  if (award->keys.empty()) return attempt;
  if (Clock::now() >= trusted_until(sent, bid.lease)) {
    return std::unexpected{Fault{.reason = "its answer took as long as the lease", .sent = true}};
  }
  attempt.batch.guard = keeper.keep(std::make_shared<Hold>(
      Holding{.owner = bid.owner, .keys = std::move(award->keys), .lease = bid.lease}, award->token,
      sent, sent + max_hold, std::move(place)));
  return attempt;
}

}  // namespace holdfast::lock::detail
