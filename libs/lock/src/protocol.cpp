#include "protocol.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "agenda.hpp"

namespace holdfast::lock::detail {
namespace {

using std::chrono::milliseconds;

constexpr std::size_t inspect_limit = 256;

// A reply of the wrong shape is a fault like any other, so no caller needs to catch.
template <class Decode>
auto decoding(Answer<Reply> reply, Decode decode) -> Answer<decltype(decode(**reply))> {
  try {
    return reply.transform([&](const Reply& value) { return decode(*value); });
  } catch (const ConnectionError& error) {
    return std::unexpected{Fault{.reason = error.what(), .sent = true}};
  }
}

std::optional<milliseconds> known_duration(const redisReply& reply) {
  return reply.integer >= 0 ? std::optional{milliseconds{reply.integer}} : std::nullopt;
}

std::string escape_glob(std::string_view literal) {
  std::string escaped;
  for (const char each : literal) {
    if (std::string_view{R"(*?[]\)"}.contains(each)) escaped += '\\';
    escaped += each;
  }
  return escaped;
}

}  // namespace

Protocol::Protocol(Link& link, std::string prefix) : link_(link), prefix_(std::move(prefix)) {}

std::string Protocol::channel(std::string_view key) const {
  // Redisson's rule: a name that has a brace anywhere gets none added.
  const bool braced = prefix_.contains('{') || key.contains('{');
  std::string channel = "redisson_lock__channel:";
  return channel.append(braced ? "" : "{").append(prefix_).append(key).append(braced ? "" : "}");
}

template <class Names>
Call Protocol::script_call(const Script& script, const Names& keys) const {
  Call call{.script = &script};
  call.command.reserve((2 * keys.size()) + 8);
  call.command.emplace_back("EVALSHA");
  call.command.push_back(script.sha1);
  call.command.push_back(std::to_string(keys.size()));
  for (const std::string_view key : keys) call.command.emplace_back(prefix_).append(key);
  return call;
}

Answer<Award> Protocol::take(const Bid& bid) {
  Agenda agenda{bid.requests};
  if (agenda.keys().empty()) return Award{.blocked_by = agenda.blocked_by()};
  Call call = script_call(scripts().take, agenda.keys());
  call.replicated = true;
  call.command.insert(call.command.end(),
                      {bid.owner, bid.claimant, std::to_string(bid.lease.count()),
                       std::to_string(bid.claim_life.count()), agenda.to_json(Clock::now())});
  return decoding(link_.call(std::move(call)), [&](const redisReply& reply) {
    Award award{.token = static_cast<std::uint64_t>(element(reply, 0).integer)};
    for (const redisReply* const refusal : elements(reply).subspan(1)) {
      agenda.block(element(*refusal, 0).integer, element(*refusal, 1).integer);
      if (const auto left = known_duration(element(*refusal, 2))) {
        award.retry_after = std::min(*left, award.retry_after.value_or(*left));
      }
    }
    award.keys = agenda.granted_keys();
    award.blocked_by = agenda.blocked_by();
    return award;
  });
}

Answer<std::vector<bool>> Protocol::renew(std::span<const Holding* const> holdings) {
  std::vector<std::string_view> keys;
  for (const Holding* const each : holdings) {
    keys.insert(keys.end(), each->keys.begin(), each->keys.end());
  }
  Call call = script_call(scripts().renew, keys);
  call.replicated = true;
  for (const Holding* const each : holdings) {
    call.command.insert(call.command.end(), {each->owner, std::to_string(each->lease.count()),
                                             std::to_string(each->keys.size())});
  }
  return decoding(link_.call(std::move(call)), [&](const redisReply& reply) {
    std::vector<bool> intact(holdings.size());
    for (std::size_t i = 0; i < intact.size(); ++i) intact[i] = element(reply, i).integer == 1;
    return intact;
  });
}

Answer<bool> Protocol::release(const Holding& holding, bool withdraw_claims,
                               std::function<bool()> invite, std::function<void()> meanwhile) {
  Call call = script_call(scripts().release, holding.keys);
  call.invite = std::move(invite);
  call.meanwhile = std::move(meanwhile);
  call.command.push_back(holding.owner);
  call.command.emplace_back(withdraw_claims ? "1" : "0");
  for (const std::string& key : holding.keys) call.command.push_back(channel(key));
  return decoding(link_.call(std::move(call)), [&](const redisReply& reply) {
    return reply.integer == std::ssize(holding.keys);
  });
}

Answer<void> Protocol::raise_token(std::uint64_t token) {
  Call call = script_call(scripts().raise_token, Keys{});
  call.replicated = true;
  call.command.push_back(std::to_string(token));
  return decoding(link_.call(std::move(call)), [](const redisReply&) {});
}

Answer<std::vector<HeldLock>> Protocol::list(std::string_view starting_with, std::size_t limit) {
  const auto keys = scan(starting_with, limit);
  if (!keys) return std::unexpected{keys.error()};
  std::vector<HeldLock> found;
  for (Keys rest = *keys; !rest.empty();) {
    const Keys some = rest.first(std::min(rest.size(), inspect_limit));
    if (const auto done = inspect(some, found); !done) return std::unexpected{done.error()};
    rest = rest.subspan(some.size());
  }
  return found;
}

Answer<std::vector<std::string>> Protocol::scan(std::string_view starting_with, std::size_t limit) {
  const std::string pattern = escape_glob(prefix_) + escape_glob(starting_with) + '*';
  std::set<std::string> keys;  // SCAN may repeat itself.
  std::string cursor = "0";
  const auto read_page = [&](const redisReply& page) {
    cursor = text(element(page, 0));
    for (const redisReply* const name : elements(element(page, 1))) {
      if (keys.size() < limit && !text(*name).starts_with("holdfast:")) {
        keys.emplace(text(*name).substr(prefix_.size()));
      }
    }
  };
  do {
    const auto read = decoding(
        link_.call({.command = {"SCAN", cursor, "MATCH", pattern, "COUNT", "1000"}}), read_page);
    if (!read) return std::unexpected{read.error()};
  } while (cursor != "0" && keys.size() < limit);
  return std::vector(keys.begin(), keys.end());
}

Answer<void> Protocol::inspect(Keys keys, std::vector<HeldLock>& found) {
  constexpr int no_such_key = -2;
  Call call = script_call(scripts().inspect, keys);
  for (const std::string& key : keys) call.command.push_back(channel(key));
  return decoding(link_.call(std::move(call)), [&](const redisReply& reply) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const redisReply& row = element(reply, i);
      if (element(row, 0).integer == no_such_key) continue;
      const auto token = element(row, 2).integer;
      found.push_back({.key = keys[i],
                       .holder = std::string{text(element(row, 1))},
                       .age = known_duration(element(row, 3)),
                       .token = token >= 0 ? std::optional<std::uint64_t>{token} : std::nullopt,
                       .expires_in = known_duration(element(row, 0)),
                       .waiting_clients = static_cast<std::size_t>(element(row, 4).integer),
                       .longest_wait = known_duration(element(row, 5))});
    }
  });
}

}  // namespace holdfast::lock::detail
