#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <openssl/types.h>

namespace holdfast::lock::detail {

// Whom to trust. Verification cannot be turned off.
class TlsContext {
 public:
  explicit TlsContext(const std::string& ca_file);

  [[nodiscard]] SSL_CTX* get() const { return context_.get(); }

 private:
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> context_;
};

// Turns bytes into bytes and never touches a socket, so that deadlines and SIGPIPE are dealt with
// in one place for plain and encrypted connections alike.
class TlsSession {
 public:
  TlsSession(const TlsContext& context, const std::string& host);

  [[nodiscard]] bool established() const;
  // Returns what to send next. A certificate that does not verify throws ConfigError.
  [[nodiscard]] std::string handshake(std::string_view received);
  [[nodiscard]] std::string encrypt(std::string_view plain);
  [[nodiscard]] std::string decrypt(std::string_view received);

 private:
  void feed(std::string_view received);
  [[nodiscard]] std::string drain();
  void check(int result) const;

  std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
};

}  // namespace holdfast::lock::detail
