#include "holdfast/base/crypto.hpp"

#include <memory>
#include <string>

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "openssl.hpp"

// OpenSSL's one-call functions look their algorithm up each time, which costs more than hashing a
// request does. So each thread keeps a context.
namespace holdfast::base {
namespace {

using DigestContext = std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)>;
using MacContext = std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)>;

DigestContext make_sha256_context() {
  DigestContext context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  require_openssl(context && EVP_DigestInit_ex2(context.get(), EVP_sha256(), nullptr) == 1,
                  "set up SHA-256");
  return context;
}

MacContext make_hmac_context() {
  const std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> hmac{
      EVP_MAC_fetch(nullptr, OSSL_MAC_NAME_HMAC, nullptr), EVP_MAC_free};
  require_openssl(hmac != nullptr, "find HMAC");
  MacContext context{EVP_MAC_CTX_new(hmac.get()), EVP_MAC_CTX_free};
  std::string digest = OSSL_DIGEST_NAME_SHA2_256;
  const std::array params{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
                          OSSL_PARAM_construct_end()};
  require_openssl(context && EVP_MAC_CTX_set_params(context.get(), params.data()) == 1,
                  "set up HMAC");
  return context;
}

}  // namespace

Digest sha256(std::string_view bytes) {
  thread_local const DigestContext context = make_sha256_context();
  Digest digest;
  require_openssl(
      EVP_DigestInit_ex2(context.get(), nullptr, nullptr) == 1 &&
          EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()) == 1 &&
          EVP_DigestFinal_ex(context.get(), as_unsigned(digest.data.data()), nullptr) == 1,
      "compute SHA-256");
  return digest;
}

Digest hmac_sha256(std::string_view key, std::string_view message) {
  thread_local const MacContext context = make_hmac_context();
  // A null key would mean "the key of the last call".
  if (key.empty()) key = "";
  Digest digest;
  require_openssl(EVP_MAC_init(context.get(), as_unsigned(key), key.size(), nullptr) == 1 &&
                      EVP_MAC_update(context.get(), as_unsigned(message), message.size()) == 1 &&
                      EVP_MAC_final(context.get(), as_unsigned(digest.data.data()), nullptr,
                                    digest.data.size()) == 1,
                  "compute HMAC");
  return digest;
}

bool equal_in_constant_time(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace holdfast::base
