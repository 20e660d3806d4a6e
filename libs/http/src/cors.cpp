#include "cors.hpp"

#include <algorithm>
#include <utility>

namespace holdfast::http {
namespace {

std::optional<std::string_view> listed_origin(std::span<const std::string> origins,
                                              const Request& request) {
  const auto origin = request.header("origin");
  if (!origin) return std::nullopt;
  const auto found = std::ranges::find_if(
      origins, [&](const std::string& listed) { return listed == "*" || listed == *origin; });
  if (found == origins.end()) return std::nullopt;
  return *found;
}

}  // namespace

Fields cors_headers(std::span<const std::string> origins, const Request& request) {
  if (origins.empty()) return {};
  Fields headers{{"Vary", "Origin"}};
  if (const auto origin = listed_origin(origins, request)) {
    headers.emplace_back("Access-Control-Allow-Origin", *origin);
    headers.emplace_back("Access-Control-Expose-Headers",
                         "Idempotent-Replayed, Retry-After, X-Request-Id");
  }
  return headers;
}

std::optional<Response> answer_preflight(std::span<const std::string> origins, const Router& router,
                                         const Request& request) {
  if (request.method != "OPTIONS" || !request.header("access-control-request-method") ||
      !listed_origin(origins, request)) {
    return std::nullopt;
  }
  std::string methods = router.methods_for(request.path);
  if (methods.empty()) return std::nullopt;
  return Response{
      .status = 204,
      .headers = {
          {"Access-Control-Allow-Methods", std::move(methods)},
          {"Access-Control-Allow-Headers",
           "Authorization, Content-Type, Idempotency-Key, X-Request-Id, traceparent, tracestate"},
          {"Access-Control-Max-Age", "600"}}};
}

}  // namespace holdfast::http
