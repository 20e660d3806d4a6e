#include <boost/url/parse.hpp>

#include "holdfast/http/server.hpp"

namespace holdfast::http {
namespace {

// Browsers send exactly a scheme, a host and a port, so anything more could never match.
bool is_origin(std::string_view text) {
  const auto url = boost::urls::parse_uri(text);
  return url && !url->encoded_host().empty() && !url->has_userinfo() &&
         url->encoded_origin() == text;
}

}  // namespace

Address Address::from(const base::Settings& settings, std::string_view name,
                      std::string_view fallback) {
  const std::string text = settings.text(name, fallback);
  const auto parsed = boost::urls::parse_authority(text);
  // The number is also 0 for a port that is empty or too high.
  if (!parsed || parsed->encoded_host().empty() ||
      parsed->port() != std::to_string(parsed->port_number())) {
    throw base::SettingsError{name, "must be host:port, such as 0.0.0.0:8080"};
  }
  return {.host = parsed->host_address(), .port = parsed->port_number()};
}

ServerConfig ServerConfig::from(const base::Settings& settings, std::string_view default_listen) {
  ServerConfig config{.address = Address::from(settings, "LISTEN", default_listen),
                      .threads = static_cast<std::size_t>(
                          settings.integer("HTTP_THREADS", 1, {.min = 1, .max = 64})),
                      .cors_origins = settings.list("CORS_ORIGINS")};
  for (const std::string& origin : config.cors_origins) {
    if (origin != "*" && !is_origin(origin)) {
      throw base::SettingsError{"CORS_ORIGINS",
                                "must list origins with no path, such as https://shop.example"};
    }
  }
  return config;
}

}  // namespace holdfast::http
