#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/domain/time.hpp"

namespace holdfast::store {

// The last row of a page. Lists run from the oldest row to the newest.
struct Cursor {
  Instant time;
  std::string id;
};

struct Page {
  std::int64_t limit = 100;
  std::optional<Cursor> after;
  Window created;
};

template <typename T>
struct Listing {
  std::vector<T> data;
  std::optional<Cursor> next;
};

}  // namespace holdfast::store
