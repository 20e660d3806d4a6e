#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

namespace holdfast::lock {

// Stands between a client and a test's server on loopback, and fails on request.
class Proxy {
 public:
  enum class Mishap : std::uint8_t {
    none,
    lose_request,  // Hangs up on the next script instead of passing it on.
    lose_reply,    // Passes the next script on, and hangs up instead of passing the reply back.
    stall,         // Swallows everything until told otherwise.
  };

  explicit Proxy(std::uint16_t server_port);
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;
  ~Proxy();

  [[nodiscard]] std::string url() const { return "redis://127.0.0.1:" + std::to_string(port_); }

  void cause(Mishap mishap) { mishap_ = mishap; }
  // True once a one-time mishap has happened.
  [[nodiscard]] bool is_calm() const { return mishap_ == Mishap::none; }

 private:
  void accept_until(const std::stop_token& stop);
  void relay(const std::stop_token& stop, int client, int server);
  [[nodiscard]] bool take(Mishap mishap);

  std::uint16_t server_port_;
  std::uint16_t port_;
  int listener_;
  std::atomic<Mishap> mishap_ = Mishap::none;
  std::jthread acceptor_;
};

}  // namespace holdfast::lock
