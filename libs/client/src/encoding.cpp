#include "holdfast/client/encoding.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

namespace holdfast::client {

std::string url_encode(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string form_encode(const Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    if (!text.empty()) text += '&';
    text.append(url_encode(name)).append("=").append(url_encode(value));
  }
  return text;
}

bool is_loopback(std::string_view url) {
  const auto parsed = boost::urls::parse_uri(url);
  return parsed &&
         (parsed->encoded_host() == "localhost" || parsed->host_ipv4_address().is_loopback() ||
          parsed->host_ipv6_address().is_loopback());
}

}  // namespace holdfast::client
