#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/lock/locks.hpp"

namespace holdfast::lock::detail {

// A batch as the take script sees it: each key once, and the requests that want the same keys as
// one item, oldest first. So a rush on one key costs Redis no more than a single request.
// It borrows the requests.
class Agenda {
 public:
  explicit Agenda(std::span<const Request> requests);

  [[nodiscard]] const std::vector<std::string_view>& keys() const { return keys_; }
  [[nodiscard]] std::string to_json(Clock::time_point now) const;

  // Records the script's verdict, in its own numbering, which starts at 1.
  void block(std::int64_t item, std::int64_t key);

  [[nodiscard]] std::vector<std::string> granted_keys() const;
  [[nodiscard]] std::vector<std::optional<std::size_t>> blocked_by() const;

 private:
  struct Item {
    Clock::time_point waiting_since;
    std::vector<std::size_t> keys;       // Indexes into keys_, in the requests' own order.
    std::optional<std::size_t> blocker;  // An index into `keys`.
  };

  std::vector<std::string_view> keys_;
  std::vector<Item> items_;
  std::vector<std::size_t> item_of_request_;
};

}  // namespace holdfast::lock::detail
