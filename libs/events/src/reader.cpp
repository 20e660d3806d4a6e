#include "holdfast/events/reader.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "holdfast/events/topic.hpp"

#include "cloud_event.hpp"
#include "kafka.hpp"

namespace holdfast::events {
namespace {

constexpr int patience_milliseconds = 10'000;
// So that the caller gets its turn while a long topic streams in.
constexpr int records_per_poll = 10'000;

int count_partitions(const Config& config) {
  const auto shape = describe_topic(config);
  if (!shape) {
    throw std::runtime_error{"Kafka has no topic " + config.topic +
                             "; a service creates it when it starts"};
  }
  return shape->partitions;
}

}  // namespace

class Reader::Impl {
 public:
  Impl(const Config& config, Start start)
      : partitions_(count_partitions(config)),
        kafka_(RD_KAFKA_CONSUMER, config,
               {{"enable.auto.commit", "false"},
                {"auto.offset.reset", "earliest"},
                {"enable.partition.eof", "true"},
                {"fetch.wait.max.ms", "100"},
                {"fetch.queue.backoff.ms", "20"}}),
        topic_(kafka_.open_topic(config.topic)) {
    std::vector<std::int64_t> starts;
    for (int partition = 0; partition < partitions_; ++partition) {
      const auto [oldest, end] = offsets_of(config.topic, partition);
      starts.push_back(start == Start::oldest ? oldest : end);
      if (starts.back() < end) unreached_ends_[partition] = end;
    }
    for (int partition = 0; partition < partitions_; ++partition) {
      if (rd_kafka_consume_start_queue(topic_.get(), partition, starts[partition], queue_.get()) !=
          0) {
        require(rd_kafka_last_error(), "read the topic");
      }
    }
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    for (int partition = 0; partition < partitions_; ++partition) {
      rd_kafka_consume_stop(topic_.get(), partition);
    }
  }

  void poll(std::chrono::milliseconds wait, const Handler& handler) {
    rd_kafka_poll(kafka_.get(), 0);
    for (int i = 0; i < records_per_poll; ++i) {
      const Message record{
          rd_kafka_consume_queue(queue_.get(), i == 0 ? static_cast<int>(wait.count()) : 0)};
      if (!record) return;
      if (record->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
        advance(record->partition, record->offset);
        continue;
      }
      require(record->err, "read the topic");
      if (!type_of(*record).empty()) handler(event_of(*record));
      advance(record->partition, record->offset + 1);
    }
  }

  [[nodiscard]] bool caught_up() const { return unreached_ends_.empty(); }

 private:
  // A topic that was just created, or whose broker has restarted, has no leaders for a moment.
  std::pair<std::int64_t, std::int64_t> offsets_of(const std::string& topic, int partition) {
    constexpr std::array passing{
        RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
        RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART, RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION};
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::milliseconds{patience_milliseconds};
    for (;;) {
      std::pair<std::int64_t, std::int64_t> offsets;
      const auto error =
          rd_kafka_query_watermark_offsets(kafka_.get(), topic.c_str(), partition, &offsets.first,
                                           &offsets.second, patience_milliseconds);
      if (!std::ranges::contains(passing, error) || std::chrono::steady_clock::now() > deadline) {
        require(error, "find the end of the topic");
        return offsets;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds{100});
    }
  }

  void advance(int partition, std::int64_t next_offset) {
    const auto end = unreached_ends_.find(partition);
    if (end != unreached_ends_.end() && next_offset >= end->second) unreached_ends_.erase(end);
  }

  int partitions_;
  Kafka kafka_;
  Topic topic_;
  Queue queue_{rd_kafka_queue_new(kafka_.get())};
  std::map<int, std::int64_t> unreached_ends_;
};

Reader::Reader(const Config& config, Start start) : impl_(std::make_unique<Impl>(config, start)) {}

Reader::~Reader() = default;

void Reader::poll(std::chrono::milliseconds wait, const Handler& handler) {
  impl_->poll(wait, handler);
}

bool Reader::caught_up() const {
  return impl_->caught_up();
}

}  // namespace holdfast::events
