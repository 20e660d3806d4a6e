#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "holdfast/client/encoding.hpp"

namespace holdfast::client {

struct Request {
  std::string method = "GET";
  // http or https.
  std::string url;
  // A body is sent as application/json unless a Content-Type is given here.
  Fields headers;
  std::string body;
  // For the whole call; by default Options::timeout.
  std::optional<std::chrono::milliseconds> timeout;
};

struct Response {
  int status = 0;
  Fields headers;
  std::string body;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  // `name` in any case.
  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const;
};

// No whole reply came. Except after `not_sent`, the server may have acted on the request.
struct Failure {
  enum class Kind : std::uint8_t { not_sent, timed_out, broken, too_large, cancelled };

  Kind kind = Kind::broken;
  // Never holds the path, the query, a header or the body.
  std::string message;
};

using Result = std::expected<Response, Failure>;

struct Options {
  std::chrono::milliseconds timeout = std::chrono::seconds{10};
  std::chrono::milliseconds connect_timeout = std::chrono::seconds{3};
  std::size_t reply_bytes = std::size_t{8} << 20;
  // Trusted in place of the system's certificate authorities.
  std::string ca_file;
};

// A blocking HTTP client that any number of threads can share. It reuses connections, verifies TLS,
// follows no redirect, and sends nothing but a GET or HEAD a second time.
class Client {
 public:
  explicit Client(Options options = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  [[nodiscard]] Result send(const Request& request) const;

  // For shutdown: calls in progress, and all later ones, fail at once as `cancelled`.
  void cancel();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace holdfast::client
