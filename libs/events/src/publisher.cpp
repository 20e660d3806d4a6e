#include "publisher.hpp"

#include <array>
#include <ranges>
#include <stdexcept>
#include <string>

#include "holdfast/base/time.hpp"

#include "cloud_event.hpp"

namespace holdfast::events {
namespace {

constexpr std::size_t row_limit = 1024;
constexpr std::size_t byte_limit = std::size_t{8} << 20;
// What librdkafka keeps for a record beside its value, about.
constexpr std::size_t record_overhead = 1024;
// Another replica may reach a broker that this one cannot.
constexpr std::chrono::seconds stall_limit{30};

}  // namespace

// One key's events must not overtake each other. So the producer is idempotent, no record times
// out, and a record that fails stops those behind it.
Publisher::Publisher(const Config& config)
    : kafka_(RD_KAFKA_PRODUCER, config,
             {{"enable.idempotence", "true"},
              {"enable.gapless.guarantee", "true"},
              {"message.timeout.ms", "0"},
              // As Java clients partition.
              {"partitioner", "murmur2_random"},
              {"compression.type", "lz4"},
              {"linger.ms", "10"},
              // The limits above bound the queue.
              {"queue.buffering.max.messages", "0"}},
             on_delivery),
      topic_(kafka_.open_topic(config.topic)) {}

Publisher::~Publisher() {
  rd_kafka_purge(kafka_.get(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  rd_kafka_poll(kafka_.get(), 0);
}

void Publisher::send(const store::OutboxBatch& row) {
  Flight& flight = flights_[row.id];
  flight = {.sent_at = std::chrono::steady_clock::now(), .events = row.events.size()};
  for (const store::StoredEvent& event : row.events) {
    produce(event, flight);
    flight.bytes += event.data.size() + record_overhead;
  }
  bytes_ += flight.bytes;
}

void Publisher::produce(const store::StoredEvent& event, Flight& flight) {
  const std::string id = event.id.text();
  const std::string time = base::format_rfc3339(event.time);
  Headers headers =
      headers_of({.id = id,
                  .type = event.type,
                  .subject = event.subject,
                  .sequence = event.sequence,
                  .time = time,
                  .traceparent = event.traceparent ? std::string_view{*event.traceparent} : ""});
  // librdkafka copies these bytes, and never writes to them.
  const auto bytes = [](rd_kafka_vtype_t type, const std::string& text) {
    return rd_kafka_vu_t{
        .vtype = type, .u = {.mem = {.ptr = const_cast<char*>(text.data()), .size = text.size()}}};
  };
  const std::array fields{
      rd_kafka_vu_t{.vtype = RD_KAFKA_VTYPE_RKT, .u = {.rkt = topic_.get()}},
      rd_kafka_vu_t{.vtype = RD_KAFKA_VTYPE_MSGFLAGS, .u = {.i = RD_KAFKA_MSG_F_COPY}},
      bytes(RD_KAFKA_VTYPE_KEY, event.subject),
      bytes(RD_KAFKA_VTYPE_VALUE, event.data),
      rd_kafka_vu_t{.vtype = RD_KAFKA_VTYPE_HEADERS, .u = {.headers = headers.get()}},
      rd_kafka_vu_t{.vtype = RD_KAFKA_VTYPE_OPAQUE, .u = {.ptr = &flight}}};
  const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error{
      rd_kafka_produceva(kafka_.get(), fields.data(), fields.size())};
  require(rd_kafka_error_code(error.get()), "send an event");
  // The record owns them now.
  std::ignore = headers.release();
}

void Publisher::on_delivery(rd_kafka_t* /*handle*/, const rd_kafka_message_t* record,
                            void* /*opaque*/) {
  Flight& flight = *static_cast<Flight*>(record->_private);
  if (record->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
    ++flight.acknowledged;
  } else {
    flight.error = record->err;
  }
}

Publisher::Delivered Publisher::collect(std::chrono::milliseconds wait) {
  if (wait.count() > 0) rd_kafka_flush(kafka_.get(), static_cast<int>(wait.count()));
  rd_kafka_poll(kafka_.get(), 0);
  kafka_.require_alive();

  Delivered delivered;
  const auto stalled_before = std::chrono::steady_clock::now() - stall_limit;
  for (const auto& [row, flight] : flights_) {
    require(flight.error, "deliver an event");
    if (flight.acknowledged == flight.events) {
      delivered.rows.push_back(row);
      delivered.events += flight.events;
      bytes_ -= flight.bytes;
    } else if (flight.sent_at < stalled_before) {
      throw std::runtime_error{"Kafka: an event has waited 30 s. " + kafka_.last_trouble()};
    }
  }
  for (const std::int64_t row : delivered.rows) flights_.erase(row);
  return delivered;
}

std::vector<std::int64_t> Publisher::rows_in_flight() const {
  return flights_ | std::views::keys | std::ranges::to<std::vector>();
}

bool Publisher::full() const {
  return flights_.size() >= row_limit || bytes_ >= byte_limit;
}

}  // namespace holdfast::events
