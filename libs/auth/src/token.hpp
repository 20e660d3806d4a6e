#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/object.hpp>

// All that is asked of jwt-cpp, whose header is slow to compile.
namespace holdfast::auth {

// Decoded, and not yet to be believed.
struct Token {
  boost::json::object header;
  boost::json::object claims;
  std::string signed_text;
  std::string signature;
};

struct PublicKey {
  std::string id;
  std::function<bool(const Token&)> has_signed;
};

std::optional<Token> decode_token(std::string_view text);

// The signing keys of a JSON Web Key Set that suit `algorithm`. Throws if there is none.
std::vector<PublicKey> parse_key_set(std::string_view json, std::string_view algorithm);

// Empty if it is missing or not a string.
std::string_view text_at(const boost::json::object& object, std::string_view name);

}  // namespace holdfast::auth
