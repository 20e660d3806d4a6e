#include "agenda.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "connection_error.hpp"

namespace holdfast::lock::detail {

Agenda::Agenda(std::span<const Request> requests) : item_of_request_(requests.size()) {
  std::vector<std::size_t> oldest_first(requests.size());
  std::ranges::iota(oldest_first, 0);
  std::ranges::sort(oldest_first, {}, [&](std::size_t i) { return requests[i].waiting_since; });

  std::unordered_map<std::string_view, std::size_t> key_indexes;
  std::map<std::vector<std::size_t>, std::size_t> item_indexes;
  std::vector<std::size_t> wanted;
  for (const std::size_t i : oldest_first) {
    wanted.clear();
    for (const std::string& key : requests[i].keys) {
      const auto [entry, is_new] = key_indexes.try_emplace(key, keys_.size());
      if (is_new) keys_.emplace_back(key);
      wanted.push_back(entry->second);
    }
    const auto [entry, is_new] = item_indexes.try_emplace(wanted, items_.size());
    if (is_new) items_.push_back({.waiting_since = requests[i].waiting_since, .keys = wanted});
    item_of_request_[i] = entry->second;
  }
}

std::string Agenda::to_json(Clock::time_point now) const {
  std::string json;
  for (const Item& item : items_) {
    const auto waited = std::chrono::floor<std::chrono::milliseconds>(now - item.waiting_since);
    json.append(json.empty() ? "[[" : ",[");
    json.append(std::to_string(std::max<std::int64_t>(waited.count(), 0)));
    // The tag by which a request knows its own claims: unlike the wait, it is the same every time.
    json.append(",\"").append(std::to_string(item.waiting_since.time_since_epoch().count()));
    json.append("\"");
    for (const std::size_t key : item.keys) json.append(",").append(std::to_string(key + 1));
    json.append("]");
  }
  return json.append("]");
}

void Agenda::block(std::int64_t item, std::int64_t key) {
  if (item < 1 || item > std::ssize(items_)) throw ConnectionError{"unexpected request in a reply"};
  Item& blocked = items_[item - 1];
  const auto found = std::ranges::find(blocked.keys, static_cast<std::size_t>(key - 1));
  if (found == blocked.keys.end()) throw ConnectionError{"unexpected key in a reply"};
  blocked.blocker = found - blocked.keys.begin();
}

std::vector<std::string> Agenda::granted_keys() const {
  std::vector<std::string> granted;
  std::vector<bool> seen(keys_.size());
  for (const Item& item : items_) {
    if (item.blocker) continue;
    for (const std::size_t key : item.keys) {
      if (!seen[key]) granted.emplace_back(keys_[key]);
      seen[key] = true;
    }
  }
  return granted;
}

std::vector<std::optional<std::size_t>> Agenda::blocked_by() const {
  std::vector<std::optional<std::size_t>> blockers;
  blockers.reserve(item_of_request_.size());
  for (const std::size_t item : item_of_request_) blockers.push_back(items_[item].blocker);
  return blockers;
}

}  // namespace holdfast::lock::detail
