#pragma once

#include <stdexcept>
#include <string>

#include "holdfast/test_support/process.hpp"

namespace holdfast::test_support {

/// A self-signed certificate for 127.0.0.1 and its key, as PEM files that go with the object.
class Certificate {
 public:
  Certificate() {
    const Finished made =
        run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-noenc", "-days", "2", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
             "-keyout", key_file(), "-out", file()});
    if (made.exit_code != 0) throw std::runtime_error{made.err};
  }

  [[nodiscard]] std::string file() const { return folder_.path() / "certificate.pem"; }
  [[nodiscard]] std::string key_file() const { return folder_.path() / "key.pem"; }

 private:
  TempDir folder_;
};

}  // namespace holdfast::test_support
