#include "holdfast/base/encoding.hpp"

#include <cstddef>
#include <memory>

#include <boost/algorithm/hex.hpp>
#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/convert.hpp>
#include <openssl/evp.h>

#include "openssl.hpp"

namespace holdfast::base {

std::string to_hex(std::string_view bytes) {
  std::string text(bytes.size() * 2, '\0');
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), text.begin());
  return text;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(as_unsigned(text.data()), as_unsigned(bytes), static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  if (text.size() % 4 != 0) return std::nullopt;
  std::string bytes(text.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(as_unsigned(bytes.data()), as_unsigned(text), static_cast<int>(text.size())) <
      0) {
    return std::nullopt;
  }
  if (text.ends_with("=")) bytes.pop_back();
  if (text.ends_with("==")) bytes.pop_back();
  // OpenSSL also takes blanks, and padding in the middle.
  if (to_base64(bytes) != text) return std::nullopt;
  return bytes;
}

std::string to_json_string(std::string_view text) {
  const std::string valid = boost::nowide::utf::convert_string<char>(std::to_address(text.begin()),
                                                                     std::to_address(text.end()));
  return boost::json::serialize(boost::json::string_view{valid});
}

}  // namespace holdfast::base
