#pragma once

#include <chrono>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/auth/principal.hpp"
#include "holdfast/base/secret.hpp"
#include "holdfast/base/settings.hpp"

namespace holdfast::auth {

struct ApiKey {
  Role scope = Role::read;
  base::Secret key;
};

struct TokenConfig {
  // One of these two is set: the secret for HS256, or the URL of a key set.
  base::Secret secret;
  std::string jwks_url;
  // The only one accepted, whatever a token says.
  std::string algorithm = "HS256";
  // Each is checked unless it is empty.
  std::string issuer;
  std::string audience;
  // The key set is fetched this often, and sooner for an unknown key, but never within the pause.
  std::chrono::milliseconds jwks_refresh = std::chrono::minutes{5};
  std::chrono::milliseconds jwks_pause = std::chrono::seconds{5};
};

struct Config {
  std::vector<ApiKey> api_keys;
  std::optional<TokenConfig> tokens;

  // Reads API_KEYS, JWT_SECRET, JWKS_URL, JWT_ALGORITHM, JWT_ISSUER and JWT_AUDIENCE. Throws
  // base::SettingsError if one is malformed or weak, or if they allow nobody in.
  static Config from(const base::Settings& settings);
};

struct Rejection {
  // Fit to show the caller. Refers to static text.
  std::string_view detail;
  // The token may be good, but its signing key is not known yet: answer 503 rather than 401.
  bool try_again = false;
};

using Verdict = std::expected<Principal, Rejection>;

// Safe from any thread, and never waits for the network.
class Authenticator {
 public:
  explicit Authenticator(const Config& config);
  Authenticator(const Authenticator&) = delete;
  Authenticator& operator=(const Authenticator&) = delete;
  ~Authenticator();

  // Takes the Authorization header, if there is one.
  [[nodiscard]] Verdict authenticate(std::optional<std::string_view> authorization) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace holdfast::auth
