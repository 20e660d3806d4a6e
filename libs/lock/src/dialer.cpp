#include "dialer.hpp"

#include <algorithm>
#include <exception>

#include "text.hpp"

namespace holdfast::lock::detail {
namespace {

struct Greeting {
  std::string mode;
  std::string role;
};

Greeting greet(Connection& connection, const Credentials& credentials) {
  Command hello{"HELLO", "2"};
  if (!credentials.user.empty() || !credentials.password.empty()) {
    hello.insert(hello.end(), {"AUTH", credentials.user.empty() ? "default" : credentials.user,
                               credentials.password});
  }
  const Reply reply = connection.call(hello);
  const std::string server = connection.address().text();
  const std::string_view code = error_code(*reply);
  if (code == "WRONGPASS") throw ConfigError{server + " refused the user or password"};
  // This error repeats the command's arguments, the password among them.
  if (text(*reply).starts_with("ERR unknown command")) {
    throw ConfigError{server + " does not know HELLO: Redis 6.2 or later is needed"};
  }
  if (code == "NOAUTH") throw ConfigError{server + " needs a password"};
  if (!code.empty()) throw ConnectionError{server + ": " + std::string{text(*reply)}};

  Greeting greeting;
  for (std::size_t i = 0; i < reply->elements; i += 2) {
    const std::string_view field = text(element(*reply, i));
    if (field == "mode") greeting.mode = text(element(*reply, i + 1));
    if (field == "role") greeting.role = text(element(*reply, i + 1));
  }
  return greeting;
}

}  // namespace

Dialer::Dialer(const Config& config) : url_(parse_url(config.url)), timeout_(config.timeout) {
  if (timeout_ < std::chrono::milliseconds{10} || timeout_ > std::chrono::minutes{1}) {
    throw ConfigError{"the Redis timeout must be from 10 ms to 1 minute"};
  }
  if (url_.tls) {
    tls_.emplace(config.ca_file);
  } else if (!config.ca_file.empty()) {
    throw ConfigError{"a CA file is given, but the Redis URL is not for TLS: use rediss://"};
  }
}

Address Dialer::locate_primary() {
  if (!uses_sentinel()) return url_.addresses.front();
  for (std::size_t left = url_.addresses.size();; --left) {
    try {
      return ask_first_sentinel();
    } catch (const std::runtime_error&) {
      sentinel_.reset();
      std::ranges::rotate(url_.addresses, url_.addresses.begin() + 1);
      if (left == 1) throw;
    }
  }
}

Address Dialer::ask_first_sentinel() {
  const Address& address = url_.addresses.front();
  if (!sentinel_) {
    sentinel_ = open(address);
    if (greet(*sentinel_, url_.sentinel_credentials).mode != "sentinel") {
      throw ConfigError{address.text() + " is not a Sentinel"};
    }
  }
  const Reply reply = sentinel_->call({"SENTINEL", "get-master-addr-by-name", url_.primary_name});
  if (reply->type == REDIS_REPLY_NIL) {
    throw ConnectionError{"no Sentinel knows a primary named '" + url_.primary_name + "'"};
  }
  return {.host = std::string{text(element(*reply, 0))},
          .port = to_number<std::uint16_t>(text(element(*reply, 1))).value_or(0)};
}

Connection Dialer::open_primary(const Address& address) const {
  Connection connection = open(address);
  const Greeting greeting = greet(connection, url_.credentials);
  if (greeting.mode == "cluster") {
    throw ConfigError{
        "Redis Cluster is not supported: one script takes several keys and a shared token "
        "counter, and Cluster keeps those on different nodes. Use one primary, with Sentinel for "
        "failover"};
  }
  if (greeting.mode == "sentinel") {
    throw ConfigError{address.text() + " is a Sentinel: use redis+sentinel://"};
  }
  if (greeting.role != "master") throw ConnectionError{address.text() + " is not a primary"};
  if (url_.database != 0) {
    const Reply reply = connection.call({"SELECT", std::to_string(url_.database)});
    const std::string problem = "cannot select the Redis database: " + std::string{text(*reply)};
    if (error_code(*reply) == "BUSY") throw ConnectionError{problem};
    if (reply->type == REDIS_REPLY_ERROR) throw ConfigError{problem};
  }
  return connection;
}

Connection Dialer::open(const Address& address) const {
  return {address, tls_ ? &*tls_ : nullptr, timeout_};
}

}  // namespace holdfast::lock::detail
