#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace holdfast::lock::detail {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  bool operator==(const Address&) const = default;
  [[nodiscard]] std::string text() const { return host + ':' + std::to_string(port); }
};

struct Credentials {
  std::string user;
  std::string password;
};

struct Url {
  bool tls = false;
  std::vector<Address> addresses;  // The server, or else the Sentinels.
  std::string primary_name;        // Empty without Sentinel.
  Credentials credentials;
  Credentials sentinel_credentials;
  unsigned database = 0;

  [[nodiscard]] bool uses_sentinel() const { return !primary_name.empty(); }
};

// Throws ConfigError, whose text never quotes the URL: any part of a bad one may be the password.
[[nodiscard]] Url parse_url(std::string_view text);

}  // namespace holdfast::lock::detail
