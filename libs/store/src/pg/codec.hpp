#pragma once

#include <bit>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include "holdfast/domain/ids.hpp"
#include "holdfast/domain/money.hpp"
#include "holdfast/domain/names.hpp"

// Our types in PostgreSQL's binary format, which the server takes with no parsing or unescaping.
namespace holdfast::store::pg {

struct Type {
  std::uint32_t oid;
  std::uint32_t array_oid;
};

template <typename T>
void put_bytes(std::string& out, const T& value) {
  // `append_range` would add them one at a time.
  out.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
}

template <std::integral Integer>
void put_integer(std::string& out, Integer value) {
  put_bytes(out, std::byteswap(value));
}

template <typename T>
T from_bytes(std::string_view bytes) {
  std::array<char, sizeof(T)> copy{};
  if (bytes.size() != copy.size()) throw std::logic_error("a column has an unexpected type");
  std::ranges::copy(bytes, copy.begin());
  return std::bit_cast<T>(copy);
}

// Specializations have `type`, `put` and `get`.
template <typename T>
struct Codec;

template <>
struct Codec<bool> {
  static constexpr Type type{.oid = 16, .array_oid = 1000};
  static void put(std::string& out, bool value) { out += static_cast<char>(value); }
  static bool get(std::string_view bytes) { return from_bytes<char>(bytes) != 0; }
};

template <>
struct Codec<std::int64_t> {
  static constexpr Type type{.oid = 20, .array_oid = 1016};
  static void put(std::string& out, std::int64_t value) { put_integer(out, value); }
  static std::int64_t get(std::string_view bytes) {
    return std::byteswap(from_bytes<std::int64_t>(bytes));
  }
};

template <>
struct Codec<std::string> {
  static constexpr Type type{.oid = 25, .array_oid = 1009};
  static void put(std::string& out, std::string_view value) { out += value; }
  static std::string get(std::string_view bytes) { return std::string(bytes); }
};

template <>
struct Codec<Uuid> {
  static constexpr Type type{.oid = 2950, .array_oid = 2951};
  static void put(std::string& out, const Uuid& value) { put_bytes(out, value); }
  static Uuid get(std::string_view bytes) { return from_bytes<Uuid>(bytes); }
};

// Microseconds since 2000. The lowest and the highest value are the infinities on both sides.
template <>
struct Codec<Instant> {
  static constexpr Type type{.oid = 1184, .array_oid = 1185};
  static void put(std::string& out, Instant value) {
    put_integer(out, shifted(value, -epoch).time_since_epoch().count());
  }
  static Instant get(std::string_view bytes) {
    return shifted(Instant{Instant::duration{Codec<std::int64_t>::get(bytes)}}, epoch);
  }

 private:
  static constexpr std::chrono::seconds epoch{946'684'800};
  static Instant shifted(Instant time, std::chrono::seconds by) {
    return time == Instant::min() || time == Instant::max() ? time : time + by;
  }
};

// As a bigint in the duration's own unit.
template <typename Ratio>
struct Codec<std::chrono::duration<std::int64_t, Ratio>> : Codec<std::int64_t> {
  using Duration = std::chrono::duration<std::int64_t, Ratio>;
  static void put(std::string& out, Duration value) { put_integer(out, value.count()); }
  static Duration get(std::string_view bytes) { return Duration{Codec<std::int64_t>::get(bytes)}; }
};

template <>
struct Codec<Bps> : Codec<std::int64_t> {
  static void put(std::string& out, Bps rate) { put_integer(out, rate.value); }
  static Bps get(std::string_view bytes) { return {Codec<std::int64_t>::get(bytes)}; }
};

template <typename Tag>
struct Codec<Id<Tag>> : Codec<std::string> {
  static void put(std::string& out, const Id<Tag>& id) { out += id.text; }
  static Id<Tag> get(std::string_view bytes) { return {std::string(bytes)}; }
};

template <>
struct Codec<Currency> : Codec<std::string> {
  static void put(std::string& out, Currency currency) { out += currency.code(); }
  static Currency get(std::string_view bytes) { return Currency::parse(bytes).value(); }
};

template <Named Enum>
struct Codec<Enum> : Codec<std::string> {
  static void put(std::string& out, Enum value) { out += name_of(value); }
  static Enum get(std::string_view bytes) { return from_name<Enum>(bytes).value(); }
};

}  // namespace holdfast::store::pg
