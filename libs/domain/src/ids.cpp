#include "holdfast/domain/ids.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace holdfast {
namespace {

constexpr std::size_t uuid_length = 36;

constexpr bool dash_before(std::size_t byte) {
  return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

}  // namespace

Uuid Uuid::at(Instant time, std::uint64_t entropy) {
  constexpr std::int64_t last_microsecond = (std::int64_t{1} << 48U) * 1000 - 1;
  const auto micros = static_cast<std::uint64_t>(
      std::clamp<std::int64_t>(time.time_since_epoch().count(), 0, last_microsecond));
  // RFC 9562, method 3: milliseconds, the version, then the rest of the millisecond in 12 bits.
  const std::uint64_t high = (micros / 1000) << 16U | 0x7000U | (micros % 1000) * 4096 / 1000;
  const std::uint64_t low = std::uint64_t{1} << 63U | (entropy << 2U >> 2U);
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<Uuid>(std::array{std::byteswap(high), std::byteswap(low)});
}

std::optional<Uuid> Uuid::parse(std::string_view text) {
  if (text.size() != uuid_length) return std::nullopt;
  Uuid id;
  const char* next = text.data();
  for (std::size_t index = 0; std::uint8_t& byte : id.bytes) {
    if (dash_before(index++) && *next++ != '-') return std::nullopt;
    if (std::from_chars(next, next + 2, byte, 16).ptr != next + 2) return std::nullopt;
    next += 2;
  }
  return id;
}

std::string Uuid::text() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(uuid_length);
  for (std::size_t index = 0; const std::uint8_t byte : bytes) {
    if (dash_before(index++)) text += '-';
    text += digits[byte / 16];
    text += digits[byte % 16];
  }
  return text;
}

}  // namespace holdfast
