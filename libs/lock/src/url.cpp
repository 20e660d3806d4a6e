#include "url.hpp"

#include "holdfast/lock/error.hpp"

#include "text.hpp"

namespace holdfast::lock::detail {
namespace {

constexpr std::uint16_t redis_port = 6379;
constexpr std::uint16_t sentinel_port = 26379;

[[noreturn]] void reject(const std::string& why) {
  throw ConfigError{"invalid Redis URL: " + why};
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    if (consume(text, "%")) {
      const auto byte = to_number<unsigned char>(text.substr(0, 2), 16);
      if (!byte || text.size() < 2) reject("% must be followed by two hexadecimal digits");
      decoded += static_cast<char>(*byte);
      text.remove_prefix(2);
    } else {
      decoded += text.front();
      text.remove_prefix(1);
    }
  }
  return decoded;
}

Address parse_address(std::string_view text, std::uint16_t default_port) {
  auto [host, port] = cut(text, ':');
  if (consume(text, "[")) {
    std::tie(host, port) = cut(text, ']');
    if (!text.contains(']') || (!port.empty() && !consume(port, ":"))) {
      reject("an IPv6 address is written [address]:port");
    }
  }
  if (host.empty()) reject("a host is missing");
  const auto number = port.empty() ? default_port : to_number<std::uint16_t>(port).value_or(0);
  if (number == 0) reject("a port is a number from 1 to 65535");
  return {.host = std::string{host}, .port = number};
}

void parse_authority(std::string_view text, bool sentinel, Url& url) {
  if (const auto at = text.rfind('@'); at != std::string_view::npos) {
    if (!text.substr(0, at).contains(':')) reject("credentials are written [user]:password@");
    const auto [user, password] = cut(text.substr(0, at), ':');
    url.credentials = {.user = percent_decode(user), .password = percent_decode(password)};
    text.remove_prefix(at + 1);
  }
  do {
    const auto [address, others] = cut(text, ',');
    url.addresses.push_back(parse_address(address, sentinel ? sentinel_port : redis_port));
    text = others;
  } while (!text.empty());
  if (!sentinel && url.addresses.size() > 1) reject("several hosts need redis+sentinel://");
}

void parse_path(std::string_view text, bool sentinel, Url& url) {
  if (sentinel) {
    const auto [name, rest] = cut(text, '/');
    if (name.empty()) reject("the primary's name must follow the Sentinels, as in /mymaster");
    url.primary_name = percent_decode(name);
    text = rest;
  }
  if (text.empty()) return;
  const auto database = to_number<unsigned>(text);
  if (!database) reject("the database is a number");
  url.database = *database;
}

void parse_query(std::string_view text, Url& url) {
  while (!text.empty()) {
    auto [parameter, others] = cut(text, '&');
    if (url.uses_sentinel() && consume(parameter, "sentinel_user=")) {
      url.sentinel_credentials.user = percent_decode(parameter);
    } else if (url.uses_sentinel() && consume(parameter, "sentinel_password=")) {
      url.sentinel_credentials.password = percent_decode(parameter);
    } else {
      reject("the only parameters are sentinel_user and sentinel_password, with Sentinel");
    }
    text = others;
  }
}

}  // namespace

Url parse_url(std::string_view text) {
  Url url;
  const bool redis = consume(text, "redis");
  url.tls = consume(text, "s");
  const bool sentinel = consume(text, "+sentinel");
  if (!redis || !consume(text, "://")) {
    reject("it must start with redis://, rediss://, redis+sentinel:// or rediss+sentinel://");
  }
  const auto [location, query] = cut(text, '?');
  const auto [authority, path] = cut(location, '/');
  parse_authority(authority, sentinel, url);
  parse_path(path, sentinel, url);
  parse_query(query, url);
  return url;
}

}  // namespace holdfast::lock::detail
