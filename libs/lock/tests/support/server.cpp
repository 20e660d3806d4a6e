#include "server.hpp"

#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include "connection.hpp"

namespace holdfast::lock {
namespace {

std::string flatten(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_INTEGER) return std::to_string(reply.integer);
  std::string flat{detail::text(reply)};
  for (const redisReply* const part : detail::elements(reply)) {
    flat += (flat.empty() ? "" : " ") + flatten(*part);
  }
  return flat;
}

}  // namespace

Server::Server(const std::string& config, Mode mode) {
  const auto file = folder_.path() / "server.conf";
  const std::string data_config = "save \"\"\nrepl-diskless-sync-delay 0\n";
  test_support::write_file(file, "bind 127.0.0.1\nport " + std::to_string(port_) + "\ndir " +
                                     folder_.path().string() +
                                     "\nuser admin on nopass ~* &* +@all\n" +
                                     (mode == Mode::data ? data_config : "") + config + '\n');
  const char* const program = ::secure_getenv("LOCK_TEST_SERVER");
  arguments_ = {program != nullptr ? program : "redis-server", file};
  if (mode == Mode::sentinel) arguments_.emplace_back("--sentinel");
  start();
}

std::string Server::address() const {
  return "127.0.0.1:" + std::to_string(port_);
}

void Server::start() {
  process_.emplace(arguments_);
  const bool answers = test_support::eventually([this] {
    if (!process_->running()) throw std::runtime_error{process_->out() + process_->err()};
    try {
      return call({"PING"}) == "PONG";
    } catch (const std::runtime_error&) {
      return false;
    }
  });
  if (!answers) throw std::runtime_error{"the server does not answer:\n" + process_->out()};
}

void Server::kill() {
  process_->signal(SIGKILL);
  process_->wait();
}

void Server::restart() {
  kill();
  start();
}

std::string Server::call(const std::vector<std::string>& command) const {
  detail::Connection connection{{"127.0.0.1", port_}, nullptr, test_support::patience};
  std::ignore = connection.call({"AUTH", "admin", "any"});
  const detail::Reply reply = connection.call(command);
  if (reply->type == REDIS_REPLY_ERROR) throw std::runtime_error{flatten(*reply)};
  return flatten(*reply);
}

long Server::calls_of(const std::string& command) const {
  const std::string stats = call({"INFO", "commandstats"});
  const std::string label = "cmdstat_" + command + ":calls=";
  const auto at = stats.find(label);
  return at == std::string::npos ? 0 : std::stol(stats.substr(at + label.size()));
}

Certificate::Certificate(const std::string& subject) {
  const auto made = test_support::run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes",
                                       "-subj", "/CN=test", "-addext", "subjectAltName=" + subject,
                                       "-keyout", key_file(), "-out", file()});
  if (made.exit_code != 0) throw std::runtime_error{made.err};
}

std::string Certificate::server_config(std::uint16_t port) const {
  return "tls-port " + std::to_string(port) + "\ntls-auth-clients no\ntls-cert-file " + file() +
         "\ntls-key-file " + key_file() + "\ntls-ca-cert-file " + file() + '\n';
}

}  // namespace holdfast::lock
