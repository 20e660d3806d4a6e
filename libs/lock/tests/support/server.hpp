#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/test_support/process.hpp"

namespace holdfast::lock {

// A Redis (or, by LOCK_TEST_SERVER, Valkey) or Sentinel on a free loopback port, in any set-up.
class Server {
 public:
  enum class Mode : std::uint8_t { data, sentinel };

  // `config` is added to the server's configuration file.
  explicit Server(const std::string& config = {}, Mode mode = Mode::data);

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] std::string address() const;
  [[nodiscard]] std::string url() const { return "redis://" + address(); }

  void start();
  void kill();
  void restart();
  void signal(int number) { process_->signal(number); }

  // As the user "admin", who may do anything. The parts of an array are joined by spaces.
  std::string call(const std::vector<std::string>& command) const;
  // How often the server has run a command, scripts' calls included.
  [[nodiscard]] long calls_of(const std::string& command) const;

 private:
  test_support::TempDir folder_;
  std::uint16_t port_ = test_support::free_port();
  std::vector<std::string> arguments_;
  std::optional<test_support::Process> process_;
};

// A self-signed certificate for `subject`, such as "IP:127.0.0.1".
class Certificate {
 public:
  explicit Certificate(const std::string& subject);

  [[nodiscard]] std::string file() const { return folder_.path() / "certificate.pem"; }
  [[nodiscard]] std::string server_config(std::uint16_t port) const;

 private:
  [[nodiscard]] std::string key_file() const { return folder_.path() / "key.pem"; }

  test_support::TempDir folder_;
};

}  // namespace holdfast::lock
