#pragma once

#include <array>
#include <string_view>

namespace holdfast::base {

struct Digest {
  std::array<char, 32> data{};

  [[nodiscard]] std::string_view bytes() const { return {data.data(), data.size()}; }
  bool operator==(const Digest&) const = default;
};

Digest sha256(std::string_view bytes);
Digest hmac_sha256(std::string_view key, std::string_view message);

// The time taken depends on the lengths alone.
bool equal_in_constant_time(std::string_view left, std::string_view right);

}  // namespace holdfast::base
