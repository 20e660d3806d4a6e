#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "holdfast/store/outbox.hpp"

#include "kafka.hpp"

namespace holdfast::events {

// Sends rows of the outbox, and knows which of them Kafka has acknowledged in full. Once a call has
// thrown, make a new one and send the remaining rows again.
class Publisher {
 public:
  struct Delivered {
    std::vector<std::int64_t> rows;
    std::size_t events = 0;
  };

  explicit Publisher(const Config& config);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher();

  void send(const store::OutboxBatch& row);
  // Waits up to `wait` for all that is in flight.
  Delivered collect(std::chrono::milliseconds wait);

  [[nodiscard]] std::vector<std::int64_t> rows_in_flight() const;
  [[nodiscard]] bool idle() const { return flights_.empty(); }
  [[nodiscard]] bool full() const;

 private:
  struct Flight {
    std::chrono::steady_clock::time_point sent_at;
    std::size_t events = 0;
    std::size_t bytes = 0;
    std::size_t acknowledged = 0;
    rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
  };

  static void on_delivery(rd_kafka_t* handle, const rd_kafka_message_t* record, void* opaque);
  void produce(const store::StoredEvent& event, Flight& flight);

  // Each record in the producer points to its flight, so these are destroyed last.
  std::map<std::int64_t, Flight> flights_;
  std::size_t bytes_ = 0;
  Kafka kafka_;
  Topic topic_;
};

}  // namespace holdfast::events
