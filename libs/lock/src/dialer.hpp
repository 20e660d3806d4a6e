#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "holdfast/lock/locks.hpp"

#include "connection.hpp"
#include "url.hpp"

namespace holdfast::lock::detail {

// Finds the primary and opens connections to it. Throws ConnectionError or ConfigError.
class Dialer {
 public:
  explicit Dialer(const Config& config);

  [[nodiscard]] bool uses_sentinel() const { return url_.uses_sentinel(); }
  [[nodiscard]] std::chrono::milliseconds timeout() const { return timeout_; }

  // Asks a Sentinel afresh each time, if there are any. For one thread only.
  [[nodiscard]] Address locate_primary();

  // Authenticates, and checks that the server is a primary outside any Cluster. Thread-safe.
  [[nodiscard]] Connection open_primary(const Address& address) const;

 private:
  [[nodiscard]] Connection open(const Address& address) const;
  [[nodiscard]] Address ask_first_sentinel();

  Url url_;
  std::chrono::milliseconds timeout_;
  std::optional<TlsContext> tls_;
  std::optional<Connection> sentinel_;
};

}  // namespace holdfast::lock::detail
