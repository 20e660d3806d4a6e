#include "holdfast/auth/authenticator.hpp"

#include <algorithm>

#include "holdfast/base/crypto.hpp"
#include "holdfast/base/encoding.hpp"
#include "holdfast/base/text.hpp"

#include "claims.hpp"
#include "key_set.hpp"
#include "token.hpp"

namespace holdfast::auth {
namespace {

constexpr std::string_view scheme = "Bearer ";
constexpr std::string_view unknown_credential = "This is not a known API key or a valid token.";

// Digests are compared, so that not even the length of a key shows in the time taken.
struct KnownKey {
  base::Digest digest;
  Principal principal;
};

KnownKey make_known(const ApiKey& key) {
  const base::Digest name = base::hmac_sha256(key.key.reveal(), "holdfast caller");
  return {
      .digest = base::sha256(key.key.reveal()),
      .principal = {.role = key.scope, .caller = "key:" + base::to_hex(name.bytes().substr(0, 8))}};
}

}  // namespace

struct Authenticator::Impl {
  std::vector<KnownKey> keys;
  std::optional<TokenConfig> tokens;
  std::optional<KeySet> key_set;

  KeySet::Finding examine(const Token& token) {
    if (key_set) return key_set->examine(token);
    const base::Digest expected = base::hmac_sha256(tokens->secret.reveal(), token.signed_text);
    return base::equal_in_constant_time(expected.bytes(), token.signature)
               ? KeySet::Finding::signed_by_it
               : KeySet::Finding::not_signed_by_it;
  }

  Verdict judge_token(std::string_view text) {
    if (!tokens || std::ranges::count(text, '.') != 2) return reject(unknown_credential);
    const auto token = decode_token(text);
    // RFC 7515 has a token refused if it marks as critical an extension that we do not know.
    if (!token || token->header.contains("crit")) return reject(unknown_credential);
    if (text_at(token->header, "alg") != tokens->algorithm) {
      return reject("The token is not signed with the configured algorithm.");
    }
    const auto finding = examine(*token);
    if (finding == KeySet::Finding::cannot_tell_yet) {
      return std::unexpected{
          Rejection{.detail = "The token's signing key is being fetched.", .try_again = true}};
    }
    if (finding != KeySet::Finding::signed_by_it) return reject("The token's signature is wrong.");
    return judge_claims(token->claims, *tokens, base::now());
  }
};

Authenticator::Authenticator(const Config& config) : impl_(std::make_unique<Impl>()) {
  for (const ApiKey& key : config.api_keys) impl_->keys.push_back(make_known(key));
  impl_->tokens = config.tokens;
  if (config.tokens && !config.tokens->jwks_url.empty()) impl_->key_set.emplace(*config.tokens);
}

Authenticator::~Authenticator() = default;

Verdict Authenticator::authenticate(std::optional<std::string_view> authorization) const {
  if (!authorization ||
      !base::equal_ignoring_case(authorization->substr(0, scheme.size()), scheme)) {
    return reject("Send an API key or a token as `Authorization: Bearer ...`.");
  }
  const std::string_view credential = base::trim(authorization->substr(scheme.size()));
  const base::Digest digest = base::sha256(credential);
  for (const KnownKey& key : impl_->keys) {
    if (base::equal_in_constant_time(key.digest.bytes(), digest.bytes())) return key.principal;
  }
  return impl_->judge_token(credential);
}

}  // namespace holdfast::auth
