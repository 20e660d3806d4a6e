#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "holdfast/client/client.hpp"

#include "json.hpp"

namespace holdfast::scenarios {

/// A status of 0 means that no reply came; the body then says why.
struct Reply : client::Response {
  std::string request;

  /// The body of a 2xx reply. Throws for any other.
  [[nodiscard]] Json json() const;
  void require_ok() const;
  /// The problem's `code`, or else the status: "sold_out", "201".
  [[nodiscard]] std::string outcome() const;
  [[nodiscard]] std::string describe() const;
};

/// Sends each request to the service that has its path, to the replicas in turn.
class Caller {
 public:
  [[nodiscard]] Caller with(std::string header, std::string value) const;
  [[nodiscard]] Caller bearing(const std::string& credential) const;
  /// To this base URL only.
  [[nodiscard]] Caller at(std::string url) const;

  [[nodiscard]] Reply send(const std::string& method, const std::string& path,
                           const std::string& body = {}) const;
  [[nodiscard]] Reply get(const std::string& path) const;
  [[nodiscard]] Reply post(const std::string& path, const Json& body = {}) const;
  /// Every page of a list.
  [[nodiscard]] Json list(const std::string& path) const;

 private:
  client::Fields headers_;
  std::string url_;
};

Caller nobody();
Caller admin();
Caller writer();
Caller reader();
Caller customer(const std::string& id);
Caller host(const std::string& id);

/// An HS256 token that is good for an hour, unless the claims say otherwise.
std::string token(const Json& claims, std::string_view secret);

}  // namespace holdfast::scenarios
