#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "holdfast/http/request.hpp"
#include "holdfast/http/response.hpp"

// Stripe's parameters, and its errors.
namespace holdfast::sandbox::stripe {

struct Error {
  int status = 400;
  std::string_view type = "invalid_request_error";
  // These two are left out when empty.
  std::string_view code;
  std::string_view param;
  std::string_view message;
};

http::Response error_reply(const Error& error);

// A request's form or query. Its functions throw Invalid.
class Params {
 public:
  explicit Params(const http::Request& request);

  // A name also covers name[...].
  void allow_only(std::initializer_list<std::string_view> names) const;

  // Empty if it is absent.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::string required(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> positive(std::string_view name) const;
  // The keys and values of name[key]=value.
  [[nodiscard]] http::Fields nested(std::string_view name) const;

 private:
  http::Fields fields_;
};

}  // namespace holdfast::sandbox::stripe
