#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "holdfast/http/response.hpp"

// The replies that the server makes itself.
namespace holdfast::http {

inline ProblemError malformed(std::string detail) {
  return ProblemError{{.status = 400, .code = "malformed", .detail = std::move(detail)}};
}

inline ProblemError body_too_large(std::size_t limit) {
  return ProblemError{{.status = 413,
                       .code = "too_large",
                       .detail = "The body is over " + std::to_string(limit) + " bytes."}};
}

inline ProblemError header_too_large(std::size_t limit, std::string_view unit) {
  return ProblemError{
      {.status = 431,
       .code = "too_large",
       .detail = "The header is over " + std::to_string(limit).append(" ").append(unit) + "."}};
}

inline ProblemError out_of_buffers() {
  return ProblemError{{.status = 503,
                       .code = "overloaded",
                       .detail = "Too many large requests or replies are in progress.",
                       .retry_after = std::chrono::seconds{1}}};
}

inline Problem no_such_path() {
  return {.status = 404, .code = "not_found", .detail = "There is nothing at this path."};
}

inline Problem wrong_method(const std::string& allowed) {
  return {
      .status = 405, .code = "method_not_allowed", .detail = "This path takes " + allowed + "."};
}

inline Problem too_slow() {
  return {.status = 408, .code = "request_timeout", .detail = "The request came too slowly."};
}

inline Problem internal_error() {
  return {.status = 500,
          .code = "internal",
          .detail = "The server failed. Its log has the cause, under this X-Request-Id."};
}

}  // namespace holdfast::http
