#include "caller.hpp"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <stdexcept>
#include <utility>

#include "holdfast/base/crypto.hpp"
#include "holdfast/base/encoding.hpp"

#include "stack.hpp"

namespace holdfast::scenarios {
namespace {

std::string url_for(const std::string& path) {
  static std::atomic<unsigned> reservation_turn;
  static std::atomic<unsigned> payment_turn;
  if (path.starts_with("/sandbox/")) return stack().url("sandbox");
  for (const char* const prefix :
       {"/v1/payments", "/v1/refunds", "/v1/webhooks", "/v1/accounts", "/v1/payouts"}) {
    if (path.starts_with(prefix)) {
      return stack().url("payment-" + std::to_string(1 + payment_turn++ % 2));
    }
  }
  return stack().url("reservation-" + std::to_string(1 + reservation_turn++ % 2));
}

std::string base64url(std::string_view bytes) {
  std::string text = base::to_base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

}  // namespace

void Reply::require_ok() const {
  if (!ok()) throw std::runtime_error{describe()};
}

Json Reply::json() const {
  require_ok();
  return Json::parse(body);
}

std::string Reply::outcome() const {
  const bool problem = header("Content-Type") == "application/problem+json";
  return problem ? Json::parse(body)["code"].text() : std::to_string(status);
}

std::string Reply::describe() const {
  return request + " answered " + std::to_string(status) + " " + body;
}

Caller Caller::with(std::string header, std::string value) const {
  Caller caller = *this;
  caller.headers_.emplace_back(std::move(header), std::move(value));
  return caller;
}

Caller Caller::bearing(const std::string& credential) const {
  return with("Authorization", "Bearer " + credential);
}

Caller Caller::at(std::string url) const {
  Caller caller = *this;
  caller.url_ = std::move(url);
  return caller;
}

Reply Caller::send(const std::string& method, const std::string& path,
                   const std::string& body) const {
  static const client::Client client{{.timeout = test_support::patience}};
  const client::Result result = client.send({.method = method,
                                             .url = (url_.empty() ? url_for(path) : url_) + path,
                                             .headers = headers_,
                                             .body = body});
  return {result ? *result : client::Response{.body = result.error().message},
          method + " " + path + " " + body.substr(0, 300)};
}

Reply Caller::get(const std::string& path) const {
  return send("GET", path);
}

Reply Caller::post(const std::string& path, const Json& body) const {
  return send("POST", path, body.is_null() ? "" : body.dump());
}

Json Caller::list(const std::string& path) const {
  std::vector<Json> all;
  const std::string later_page = path + (path.contains('?') ? "&after=" : "?after=");
  for (Json page = get(path).json();;
       page = get(later_page + client::url_encode(page["next"].text())).json()) {
    all.append_range(page["data"].elements());
    if (page["next"].is_null()) return all;
  }
}

Caller nobody() {
  return {};
}

Caller admin() {
  return nobody().bearing(stack().env("HOLDFAST_API_KEY"));
}

Caller writer() {
  return nobody().bearing(stack().env("HOLDFAST_WRITE_API_KEY"));
}

Caller reader() {
  return nobody().bearing(stack().env("HOLDFAST_READ_API_KEY"));
}

Caller customer(const std::string& id) {
  return nobody().bearing(token({{"sub", id}}, stack().env("HOLDFAST_JWT_SECRET")));
}

Caller host(const std::string& id) {
  return nobody().bearing(
      token({{"sub", id}, {"role", "host"}}, stack().env("HOLDFAST_JWT_SECRET")));
}

std::string token(const Json& claims, std::string_view secret) {
  const Json payload = Json{{"exp", std::time(nullptr) + 3600}}.with(claims);
  const std::string text =
      base64url(R"({"alg":"HS256","typ":"JWT"})") + "." + base64url(payload.dump());
  return text + "." + base64url(base::hmac_sha256(secret, text).bytes());
}

}  // namespace holdfast::scenarios
