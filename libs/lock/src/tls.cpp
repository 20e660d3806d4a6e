#include "tls.hpp"

#include <array>
#include <cstdlib>
#include <new>

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "holdfast/lock/error.hpp"

#include "connection_error.hpp"

namespace holdfast::lock::detail {
namespace {

std::string last_error() {
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "closed by the server";
}

// A bundled OpenSSL looks where it was built, so the distributions' usual files are tried too.
int trust_the_system(SSL_CTX* context) {
  if (::secure_getenv(X509_get_default_cert_file_env()) == nullptr) {
    for (const char* const bundle : {"/etc/ssl/certs/ca-certificates.crt",
                                     "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}) {
      if (SSL_CTX_load_verify_file(context, bundle) == 1) break;
    }
  }
  return SSL_CTX_set_default_verify_paths(context);
}

}  // namespace

TlsContext::TlsContext(const std::string& ca_file)
    : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  if (!context_) throw std::bad_alloc{};
  SSL_CTX_set_min_proto_version(get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(get(), SSL_VERIFY_PEER, nullptr);
  const int loaded =
      ca_file.empty() ? trust_the_system(get()) : SSL_CTX_load_verify_file(get(), ca_file.c_str());
  if (loaded != 1) throw ConfigError{"cannot load the CA file '" + ca_file + "': " + last_error()};
}

TlsSession::TlsSession(const TlsContext& context, const std::string& host)
    : ssl_(SSL_new(context.get()), SSL_free) {
  if (!ssl_) throw std::bad_alloc{};
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_connect_state(ssl_.get());
  X509_VERIFY_PARAM* const expected = SSL_get0_param(ssl_.get());
  if (X509_VERIFY_PARAM_set1_ip_asc(expected, host.c_str()) == 1) return;
  if (X509_VERIFY_PARAM_set1_host(expected, host.data(), host.size()) != 1 ||
      SSL_set_tlsext_host_name(ssl_.get(), host.c_str()) != 1) {
    throw ConfigError{"the Redis host is not a valid name for TLS"};
  }
}

bool TlsSession::established() const {
  return SSL_is_init_finished(ssl_.get()) == 1;
}

std::string TlsSession::handshake(std::string_view received) {
  feed(received);
  const int result = SSL_do_handshake(ssl_.get());
  if (const auto verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
    ERR_clear_error();
    throw ConfigError{std::string{"Redis's TLS certificate is not accepted: "} +
                      X509_verify_cert_error_string(verdict)};
  }
  check(result);
  return drain();
}

std::string TlsSession::encrypt(std::string_view plain) {
  ERR_clear_error();
  std::size_t written = 0;
  check(SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &written));
  return drain();
}

std::string TlsSession::decrypt(std::string_view received) {
  feed(received);
  std::string plain;
  std::array<char, 4096> buffer{};
  std::size_t size = 0;
  while (SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &size) == 1) {
    plain.append(buffer.data(), size);
  }
  // A server may give its reason and hang up in one breath; the next read reports the latter.
  if (plain.empty()) check(0);
  return plain;
}

void TlsSession::feed(std::string_view received) {
  // SSL_get_error would take the host program's leftover errors on this thread for ours.
  ERR_clear_error();
  std::size_t written = 0;
  BIO_write_ex(SSL_get_rbio(ssl_.get()), received.data(), received.size(), &written);
}

std::string TlsSession::drain() {
  BIO* const output = SSL_get_wbio(ssl_.get());
  std::string bytes(BIO_ctrl_pending(output), '\0');
  std::size_t size = 0;
  BIO_read_ex(output, bytes.data(), bytes.size(), &size);
  return bytes;
}

void TlsSession::check(int result) const {
  if (result != 1 && SSL_get_error(ssl_.get(), result) != SSL_ERROR_WANT_READ) {
    throw ConnectionError{"TLS: " + last_error()};
  }
}

}  // namespace holdfast::lock::detail
