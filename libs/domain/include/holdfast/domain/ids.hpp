#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "holdfast/domain/time.hpp"

namespace holdfast {

// Text that names one kind of thing. Swapping two kinds fails to compile.
template <typename Tag>
struct Id {
  std::string text;

  auto operator<=>(const Id&) const = default;
};

using ResourceId = Id<struct ResourceTag>;
using CouponId = Id<struct CouponTag>;
using CustomerId = Id<struct CustomerTag>;
using HostId = Id<struct HostTag>;
using AccountName = Id<struct AccountTag>;
// "hf" and 26 random characters of [a-z0-9]: the one shape that every provider takes.
using MerchantUid = Id<struct PaymentTag>;
// The payment's MerchantUid, "r" and a number.
using RefundId = Id<struct RefundTag>;

// A version 7 UUID whose time part has microseconds, so that ids sort by creation time: rows are
// appended to their indexes, and a range of times is a range of ids.
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};

  // Uses the low 62 bits of `entropy`. With 0 it is the lowest id of that instant.
  static Uuid at(Instant time, std::uint64_t entropy);
  static std::optional<Uuid> parse(std::string_view text);

  [[nodiscard]] std::string text() const;
  auto operator<=>(const Uuid&) const = default;
};

using ReservationId = Uuid;

}  // namespace holdfast
