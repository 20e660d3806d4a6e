#include "subscriber.hpp"

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace holdfast::lock::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto reconnect_interval = 100ms;
constexpr auto ping_interval = 1s;

}  // namespace

Doorbell::Doorbell() : descriptor_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (descriptor_ < 0) throw std::system_error{errno, std::generic_category(), "eventfd"};
}

Doorbell::~Doorbell() {
  ::close(descriptor_);
}

void Doorbell::ring() const {
  ::eventfd_write(descriptor_, 1);
}

bool Doorbell::wait(int socket, std::chrono::milliseconds limit) const {
  std::array<pollfd, 2> watched{{{.fd = descriptor_, .events = POLLIN, .revents = 0},
                                 {.fd = socket, .events = POLLIN, .revents = 0}}};
  ::poll(watched.data(), watched.size(), static_cast<int>(limit.count()));
  eventfd_t rings = 0;
  if (watched[0].revents != 0) ::eventfd_read(descriptor_, &rings);
  return watched[1].revents != 0;
}

Subscriber::Subscriber(const Dialer& dialer, const Link& link, Observer& observer)
    : dialer_(dialer),
      link_(link),
      observer_(observer),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

Watch Subscriber::watch(std::string channel, std::function<void()> callback) {
  auto shared = std::make_shared<const std::function<void()>>(std::move(callback));
  std::unique_lock lock{mutex_};
  const std::uint64_t id = ++last_id_;
  channels_[channel].watchers.emplace(id, std::move(shared));
  mark_changed(channel);
  lock.unlock();
  return Watch{
      {this, [channel = std::move(channel), id](Subscriber* self) { self->unwatch(channel, id); }}};
}

void Subscriber::unwatch(const std::string& channel, std::uint64_t id) {
  Callback dropped;  // What it captured is destroyed outside the mutex.
  const std::scoped_lock lock{mutex_};
  auto& watchers = channels_.at(channel).watchers;
  dropped = std::move(watchers.extract(id).mapped());
  if (watchers.empty()) mark_changed(channel);
}

void Subscriber::mark_changed(const std::string& channel) {
  if (changed_.empty()) doorbell_.ring();
  changed_.push_back(channel);
}

void Subscriber::await_callbacks() {
  const std::scoped_lock barrier{calling_};
}

void Subscriber::run(const std::stop_token& stop) {
  const std::stop_callback interrupt{stop, [this] { doorbell_.ring(); }};
  while (!stop.stop_requested()) {
    try {
      if (const auto address = link_.address()) {
        Connection connection = dialer_.open_primary(*address);
        serve(connection, stop);
      }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
      // The link reports outages, and waiters poll until we are back.
    }
    // The bell rings for changes too, which must not turn this into a busy loop.
    const auto retry_at = Clock::now() + reconnect_interval;
    while (Clock::now() < retry_at && !stop.stop_requested()) {
      std::ignore = doorbell_.wait(-1, reconnect_interval);
    }
    forget_subscriptions();
  }
}

void Subscriber::serve(Connection& connection, const std::stop_token& stop) {
  auto ping_at = Clock::now() + ping_interval;
  bool heard = true;
  while (!stop.stop_requested()) {
    send_changes(connection);
    if (doorbell_.wait(connection.descriptor(), ping_interval)) {
      connection.read();
      while (const Reply reply = connection.take()) handle(*reply);
      heard = true;
    }
    if (Clock::now() < ping_at) continue;
    const bool moved = link_.address().value_or(connection.address()) != connection.address();
    if (!std::exchange(heard, false) || moved) return;
    connection.queue({"PING"});
    ping_at = Clock::now() + std::max<Clock::duration>(ping_interval, dialer_.timeout());
  }
}

void Subscriber::forget_subscriptions() {
  const std::scoped_lock lock{mutex_};
  std::erase_if(channels_, [](const auto& entry) { return entry.second.watchers.empty(); });
  changed_.clear();
  for (auto& [name, channel] : channels_) {
    channel.requested = channel.confirmed = false;
    changed_.push_back(name);
  }
}

void Subscriber::send_changes(Connection& connection) {
  std::vector<std::string> joined;
  {
    const std::scoped_lock lock{mutex_};
    for (std::string& name : std::exchange(changed_, {})) {
      const auto found = channels_.find(name);
      if (found == channels_.end()) continue;
      Channel& channel = found->second;
      if (channel.watchers.empty()) {
        if (channel.requested) connection.queue({"UNSUBSCRIBE", name});
        channels_.erase(found);
      } else if (!std::exchange(channel.requested, true)) {
        connection.queue({"SUBSCRIBE", name});
      } else if (channel.confirmed) {
        joined.push_back(std::move(name));
      }
    }
  }
  connection.flush();
  for (const std::string& name : joined) call_watchers(name, true);
}

// A channel that is dropped and wanted again may see its old confirmation first. That is one call
// too many, and harmless: the new confirmation follows and calls again.
void Subscriber::handle(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_ERROR) {
    if (error_code(reply) != "NOPERM") throw ConnectionError{std::string{text(reply)}};
    if (!std::exchange(warned_, true)) {
      observer_.on_warning("waiters must poll, as Redis says: " + std::string{text(reply)});
    }
    return;
  }
  if (reply.elements != 3) return;  // A pong.
  const std::string_view kind = text(element(reply, 0));
  const std::string name{text(element(reply, 1))};
  if (kind != "message") {
    const std::scoped_lock lock{mutex_};
    if (const auto found = channels_.find(name); found != channels_.end()) {
      found->second.confirmed = kind == "subscribe";
    }
  }
  if (kind != "unsubscribe") call_watchers(name, false);
}

void Subscriber::call_watchers(const std::string& channel, bool only_new) {
  const std::scoped_lock calling{calling_};
  std::vector<Callback> due;
  {
    const std::scoped_lock lock{mutex_};
    const auto found = channels_.find(channel);
    if (found == channels_.end()) return;
    const std::uint64_t last_called = std::exchange(found->second.last_called, last_id_);
    for (const auto& [id, callback] : found->second.watchers) {
      if (!only_new || id > last_called) due.push_back(callback);
    }
  }
  for (const Callback& callback : due) (*callback)();
}

}  // namespace holdfast::lock::detail
