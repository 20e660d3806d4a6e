#include "connection.hpp"

#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include "text.hpp"

namespace holdfast::lock::detail {
namespace {

constexpr std::size_t input_size = 16'384;

redisContext* connect(const Address& address, std::chrono::milliseconds timeout) {
  const timeval limit{.tv_sec = timeout.count() / 1000, .tv_usec = timeout.count() % 1000 * 1000};
  return redisConnectWithTimeout(address.host.c_str(), address.port, limit);
}

void throw_unless_transient() {
  if (errno != EAGAIN && errno != EINTR) {
    throw ConnectionError{std::generic_category().message(errno)};
  }
}

}  // namespace

std::string_view text(const redisReply& reply) {
  return {reply.str, reply.len};
}

std::span<redisReply* const> elements(const redisReply& reply) {
  return {reply.element, reply.elements};
}

const redisReply& element(const redisReply& reply, std::size_t index) {
  if (index >= reply.elements)
    throw ConnectionError{"unexpected reply " + std::string{text(reply)}};
  return *elements(reply)[index];
}

std::string_view error_code(const redisReply& reply) {
  return reply.type == REDIS_REPLY_ERROR ? cut(text(reply), ' ').first : std::string_view{};
}

Connection::Connection(Address address, const TlsContext* tls, std::chrono::milliseconds timeout)
    : address_(std::move(address)),
      timeout_(timeout),
      context_(connect(address_, timeout), redisFree),
      input_(input_size) {
  if (!context_) throw std::bad_alloc{};
  if (context_->err != 0) {
    throw ConnectionError{"cannot connect to " + address_.text() + ": " + context_->errstr};
  }
  ::fcntl(descriptor(), F_SETFD, FD_CLOEXEC);
  if (tls == nullptr) return;
  TlsSession& session = tls_.emplace(*tls, address_.host);
  send(session.handshake({}));
  while (!session.established()) send(session.handshake(receive_bytes()));
}

Reply Connection::call(const Command& command) {
  queue(command);
  flush();
  return receive();
}

void Connection::queue(const Command& command) {
  std::vector<const char*> arguments;
  std::vector<std::size_t> sizes;
  arguments.reserve(command.size());
  sizes.reserve(command.size());
  for (const std::string& argument : command) {
    arguments.push_back(argument.data());
    sizes.push_back(argument.size());
  }
  char* encoded = nullptr;
  const auto size = redisFormatCommandArgv(&encoded, static_cast<int>(command.size()),
                                           arguments.data(), sizes.data());
  if (size < 0) throw std::bad_alloc{};
  const std::unique_ptr<char, void (*)(char*)> owned{encoded, redisFreeCommand};
  output_.append(encoded, static_cast<std::size_t>(size));
}

void Connection::flush() {
  if (output_.empty()) return;
  if (tls_) output_ = tls_->encrypt(output_);
  send(output_);
  output_.clear();
}

Reply Connection::receive() {
  while (true) {
    if (Reply reply = take()) return reply;
    read();
  }
}

void Connection::read() {
  std::string_view bytes = receive_bytes();
  std::string decrypted;
  if (tls_) {
    decrypted = tls_->decrypt(bytes);
    bytes = decrypted;
  }
  // A failure stays in the reader, and `take` reports it.
  redisReaderFeed(context_->reader, bytes.data(), bytes.size());
}

Reply Connection::take() {
  void* reply = nullptr;
  if (redisReaderGetReply(context_->reader, &reply) != REDIS_OK) {
    throw ConnectionError{address_.text() + " does not speak Redis: " + context_->reader->errstr};
  }
  return Reply{static_cast<redisReply*>(reply)};
}

void Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto sent = ::send(descriptor(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    } else {
      throw_unless_transient();
      await(POLLOUT);
    }
  }
}

std::string_view Connection::receive_bytes() {
  while (true) {
    await(POLLIN);
    const auto size = ::recv(descriptor(), input_.data(), input_.size(), MSG_DONTWAIT);
    if (size > 0) return {input_.data(), static_cast<std::size_t>(size)};
    if (size == 0) throw ConnectionError{address_.text() + " closed the connection"};
    throw_unless_transient();
  }
}

void Connection::await(short event) const {
  using std::chrono::steady_clock;
  const auto deadline = steady_clock::now() + timeout_;
  pollfd socket{.fd = descriptor(), .events = event, .revents = 0};
  for (auto left = timeout_; left.count() > 0;
       left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now())) {
    const int ready = ::poll(&socket, 1, static_cast<int>(left.count()));
    if (ready > 0) return;
    if (ready < 0) throw_unless_transient();
  }
  throw ConnectionError{"no answer from " + address_.text() + " in " +
                        std::to_string(timeout_.count()) + " ms"};
}

}  // namespace holdfast::lock::detail
