#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hiredis/hiredis.h>

#include "connection_error.hpp"
#include "tls.hpp"
#include "url.hpp"

namespace holdfast::lock::detail {

using Command = std::vector<std::string>;

struct FreeReply {
  void operator()(redisReply* reply) const { freeReplyObject(reply); }
};
using Reply = std::unique_ptr<redisReply, FreeReply>;

// Empty unless the reply is a string or an error.
[[nodiscard]] std::string_view text(const redisReply& reply);
// Empty unless the reply is an array.
[[nodiscard]] std::span<redisReply* const> elements(const redisReply& reply);
// Throws ConnectionError if there is no such element: the peer is not the Redis that we know.
[[nodiscard]] const redisReply& element(const redisReply& reply, std::size_t index);
// The first word of an error, such as "NOSCRIPT". Empty for other replies.
[[nodiscard]] std::string_view error_code(const redisReply& reply);

// One socket, for one thread at a time. hiredis connects, encodes and parses; the reads and writes
// are ours, because its own raise SIGPIPE and its TLS part is often not packaged.
// Every call may throw ConnectionError. No wait is longer than the timeout.
class Connection {
 public:
  Connection(Address address, const TlsContext* tls, std::chrono::milliseconds timeout);

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] int descriptor() const { return context_->fd; }

  [[nodiscard]] Reply call(const Command& command);

  // For pipelines: queue any number, flush, and receive as many.
  void queue(const Command& command);
  void flush();
  [[nodiscard]] Reply receive();

  // For subscribers: read when the socket is readable, then take replies until there is none.
  void read();
  [[nodiscard]] Reply take();

 private:
  void send(std::string_view bytes);
  [[nodiscard]] std::string_view receive_bytes();
  void await(short event) const;

  Address address_;
  std::chrono::milliseconds timeout_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  std::optional<TlsSession> tls_;
  std::string output_;
  std::vector<char> input_;
};

}  // namespace holdfast::lock::detail
