#include "proxy.hpp"

#include <array>
#include <stdexcept>
#include <string_view>

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "holdfast/test_support/process.hpp"

namespace holdfast::lock {
namespace {

constexpr int tick_ms = 10;

int loopback_socket(std::uint16_t port, int (*attach)(int, const sockaddr*, socklen_t)) {
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (attach(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw std::runtime_error{"the proxy cannot use port " + std::to_string(port)};
  }
  return socket;
}

}  // namespace

Proxy::Proxy(std::uint16_t server_port)
    : server_port_(server_port),
      port_(test_support::free_port()),
      listener_(loopback_socket(port_, ::bind)) {
  ::listen(listener_, SOMAXCONN);
  acceptor_ = std::jthread{[this](const std::stop_token& stop) { accept_until(stop); }};
}

Proxy::~Proxy() {
  acceptor_ = {};
  ::close(listener_);
}

void Proxy::accept_until(const std::stop_token& stop) {
  std::vector<std::jthread> relays;
  while (!stop.stop_requested()) {
    pollfd listener{.fd = listener_, .events = POLLIN};
    if (::poll(&listener, 1, tick_ms) <= 0) continue;
    const int client = ::accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    relays.emplace_back([this, stop, client] {
      const int server = loopback_socket(server_port_, ::connect);
      relay(stop, client, server);
      ::close(client);
      ::close(server);
    });
  }
}

void Proxy::relay(const std::stop_token& stop, int client, int server) {
  std::array<char, 65'536> buffer{};
  bool losing_reply = false;
  while (!stop.stop_requested()) {
    std::array<pollfd, 2> ends{
        {{.fd = client, .events = POLLIN}, {.fd = server, .events = POLLIN}}};
    if (::poll(ends.data(), ends.size(), tick_ms) <= 0) continue;
    const bool is_request = ends[0].revents != 0;
    const auto size = ::recv(is_request ? client : server, buffer.data(), buffer.size(), 0);
    if (size <= 0 || (!is_request && losing_reply)) return;
    const std::string_view bytes{buffer.data(), static_cast<std::size_t>(size)};
    if (is_request && bytes.contains("EVALSHA")) {
      if (take(Mishap::lose_request)) return;
      losing_reply = take(Mishap::lose_reply);
    }
    if (mishap_ == Mishap::stall) continue;
    ::send(is_request ? server : client, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
}

bool Proxy::take(Mishap mishap) {
  return mishap_.compare_exchange_strong(mishap, Mishap::none);
}

}  // namespace holdfast::lock
