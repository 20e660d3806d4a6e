#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "holdfast/domain/names.hpp"

namespace holdfast {

enum class KeyKind : std::uint8_t { reservation, resource, coupon, account };
constexpr auto names(KeyKind /*unused*/) {
  return std::to_array<std::string_view>({"reservation", "resource", "coupon", "account"});
}

// One thing that is locked, and the subject of its events. Its names are spelled here alone.
struct Key {
  KeyKind kind = KeyKind::reservation;
  std::string id;

  // Its Redis key is this after "lock:".
  [[nodiscard]] std::string name() const { return std::string(name_of(kind)) + ":" + id; }
  [[nodiscard]] std::string subject() const { return kind == KeyKind::reservation ? id : name(); }
  auto operator<=>(const Key&) const = default;
};

}  // namespace holdfast
