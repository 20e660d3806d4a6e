#include "token.hpp"

#include <cstddef>
#include <exception>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <jwt-cpp/traits/boost-json/traits.h>

#include "holdfast/base/log.hpp"

namespace holdfast::auth {
namespace {

// A token that names no key is tried against each.
constexpr std::size_t key_limit = 32;

using Check = std::function<bool(const Token&)>;

template <typename Algorithm>
Check check_with(const std::string& pem) {
  return [algorithm = Algorithm{pem}](const Token& token) {
    std::error_code error;
    algorithm.verify(token.signed_text, token.signature, error);
    // Or the next TLS call on this thread would take a failure here for its own.
    ERR_clear_error();
    return !error;
  };
}

Check make_check(const boost::json::object& key, std::string_view algorithm) {
  const auto part = [&](std::string_view name) { return std::string{text_at(key, name)}; };
  const std::string pem =
      algorithm.starts_with("ES")
          ? jwt::helper::create_public_key_from_ec_components(part("crv"), part("x"), part("y"))
          : jwt::helper::create_public_key_from_rsa_components(part("n"), part("e"));
  if (algorithm == "RS256") return check_with<jwt::algorithm::rs256>(pem);
  if (algorithm == "RS384") return check_with<jwt::algorithm::rs384>(pem);
  if (algorithm == "RS512") return check_with<jwt::algorithm::rs512>(pem);
  if (algorithm == "PS256") return check_with<jwt::algorithm::ps256>(pem);
  if (algorithm == "ES256") return check_with<jwt::algorithm::es256>(pem);
  if (algorithm == "ES384") return check_with<jwt::algorithm::es384>(pem);
  if (algorithm == "ES512") return check_with<jwt::algorithm::es512>(pem);
  throw std::invalid_argument{"unknown algorithm"};
}

bool suits(const boost::json::object& key, std::string_view algorithm) {
  const auto absent_or = [&](std::string_view name, std::string_view wanted) {
    return !key.contains(name) || text_at(key, name) == wanted;
  };
  return text_at(key, "kty") == (algorithm.starts_with("ES") ? "EC" : "RSA") &&
         absent_or("use", "sig") && absent_or("alg", algorithm);
}

}  // namespace

std::string_view text_at(const boost::json::object& object, std::string_view name) {
  const auto* const value = object.if_contains(name);
  return value != nullptr && value->is_string() ? std::string_view{value->get_string()} : "";
}

std::optional<Token> decode_token(std::string_view text) {
  try {
    const auto token = jwt::decode<jwt::traits::boost_json>(std::string{text});
    return Token{.header = token.get_header_json(),
                 .claims = token.get_payload_json(),
                 .signed_text = std::string{text.substr(0, text.rfind('.'))},
                 .signature = token.get_signature()};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::vector<PublicKey> parse_key_set(std::string_view json, std::string_view algorithm) {
  const boost::json::value set = boost::json::parse(json);
  std::vector<PublicKey> keys;
  for (const auto& entry : set.at("keys").as_array()) {
    const auto* const key = entry.if_object();
    if (key == nullptr || !suits(*key, algorithm)) continue;
    if (keys.size() == key_limit) throw std::runtime_error{"the key set has more than 32 keys"};
    const std::string id{text_at(*key, "kid")};
    try {
      keys.push_back({.id = id, .has_signed = make_check(*key, algorithm)});
    } catch (const std::exception& error) {
      log::warn("ignoring a key of the key set", {{"kid", id}, {"error", error.what()}});
    }
  }
  if (keys.empty()) {
    throw std::runtime_error{"the key set has no key for " + std::string{algorithm} +
                             "; see HOLDFAST_JWT_ALGORITHM"};
  }
  return keys;
}

}  // namespace holdfast::auth
