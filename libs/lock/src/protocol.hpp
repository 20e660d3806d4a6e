#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/lock/locks.hpp"

#include "link.hpp"

namespace holdfast::lock::detail {

// Keys under one owner.
struct Holding {
  std::string owner;
  std::vector<std::string> keys;
  std::chrono::milliseconds lease{};
};

struct Bid {
  std::string owner;
  std::string claimant;  // Its own claims never block a bid.
  std::chrono::milliseconds lease{};
  std::chrono::milliseconds claim_life{};
  std::span<const Request> requests;
};

struct Award {
  std::uint64_t token = 0;
  std::vector<std::string> keys;
  std::vector<std::optional<std::size_t>> blocked_by;
  // When the first of the blockers runs out by itself.
  std::optional<std::chrono::milliseconds> retry_after;
};

// The scripts as typed calls: all that knows how locks look in Redis. Thread-safe.
class Protocol {
 public:
  Protocol(Link& link, std::string prefix);

  [[nodiscard]] std::string channel(std::string_view key) const;

  // Safe to repeat with the same owner and requests.
  [[nodiscard]] Answer<Award> take(const Bid& bid);
  // Whether each still had all its keys.
  [[nodiscard]] Answer<std::vector<bool>> renew(std::span<const Holding* const> holdings);
  // Whether it still had all its keys. The last two are those of `Call`.
  [[nodiscard]] Answer<bool> release(const Holding& holding, bool withdraw_claims,
                                     std::function<bool()> invite = {},
                                     std::function<void()> meanwhile = {});
  [[nodiscard]] Answer<std::vector<HeldLock>> list(std::string_view starting_with,
                                                   std::size_t limit);
  [[nodiscard]] Answer<void> raise_token(std::uint64_t token);

 private:
  template <class Names>
  [[nodiscard]] Call script_call(const Script& script, const Names& keys) const;
  [[nodiscard]] Answer<std::vector<std::string>> scan(std::string_view starting_with,
                                                      std::size_t limit);
  [[nodiscard]] Answer<void> inspect(Keys keys, std::vector<HeldLock>& found);

  Link& link_;
  std::string prefix_;
};

}  // namespace holdfast::lock::detail
