#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <gtest/gtest.h>
#include <librdkafka/rdkafka.h>

#include "support/stack.hpp"
#include "support/steps.hpp"

namespace holdfast::scenarios {
namespace {

constexpr int patience_ms = 60'000;

Json headers_and_value(const rd_kafka_message_t& message) {
  const auto text = [](const void* bytes, std::size_t size) {
    return std::string{static_cast<const char*>(bytes), size};
  };
  Json record{{"key", text(message.key, message.key_len)},
              {"value", text(message.payload, message.len)}};
  rd_kafka_headers_t* headers = nullptr;
  if (rd_kafka_message_headers(&message, &headers) != RD_KAFKA_RESP_ERR_NO_ERROR) return record;
  for (std::size_t i = 0; i < rd_kafka_header_cnt(headers); ++i) {
    const char* name = nullptr;
    const void* value = nullptr;
    std::size_t size = 0;
    rd_kafka_header_get_all(headers, i, &name, &value, &size);
    record = record.with({{name, text(value, size)}});
  }
  return record;
}

template <typename T>
auto owned(T* handle, void (*destroy)(T*)) {
  if (!handle) throw std::runtime_error{"Kafka does not answer"};
  return std::unique_ptr<T, decltype(destroy)>{handle, destroy};
}

// Every record of the topic, read as anyone's consumer would read it.
std::vector<Json> read_topic() {
  rd_kafka_conf_t* const conf = rd_kafka_conf_new();
  rd_kafka_conf_set(conf, "bootstrap.servers", stack().kafka_brokers().c_str(), nullptr, 0);
  rd_kafka_conf_set(conf, "enable.partition.eof", "true", nullptr, 0);
  const auto consumer = owned(rd_kafka_new(RD_KAFKA_CONSUMER, conf, nullptr, 0), rd_kafka_destroy);
  const auto topic =
      owned(rd_kafka_topic_new(consumer.get(), "holdfast.events", nullptr), rd_kafka_topic_destroy);
  const rd_kafka_metadata_t* metadata = nullptr;
  rd_kafka_metadata(consumer.get(), 0, topic.get(), &metadata, patience_ms);
  const int partitions = owned(metadata, rd_kafka_metadata_destroy)->topics->partition_cnt;

  const auto queue = owned(rd_kafka_queue_new(consumer.get()), rd_kafka_queue_destroy);
  for (int partition = 0; partition < partitions; ++partition) {
    rd_kafka_consume_start_queue(topic.get(), partition, RD_KAFKA_OFFSET_BEGINNING, queue.get());
  }
  std::vector<Json> records;
  for (int unfinished = partitions; unfinished > 0;) {
    const auto message =
        owned(rd_kafka_consume_queue(queue.get(), patience_ms), rd_kafka_message_destroy);
    if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
      records.push_back(headers_and_value(*message));
    } else {
      EXPECT_EQ(message->err, RD_KAFKA_RESP_ERR__PARTITION_EOF);
      rd_kafka_consume_stop(topic.get(), message->partition);
      --unfinished;
    }
  }
  return records;
}

// What `holdfast events` prints for a subject, less redeliveries.
Json followed(const std::string& subject) {
  const auto run =
      stack().holdfast({"events", "--from-start", "--exit-at-end", "--subject", subject});
  if (run.exit_code != 0) throw std::runtime_error{run.err};
  std::vector<Json> events;
  std::istringstream lines{run.out};
  for (std::string line; std::getline(lines, line);) {
    const Json event = Json::parse(line);
    if (std::cmp_greater(event["sequence"].number(), events.size())) events.push_back(event);
  }
  return events;
}

Json types(const Names& names) {
  std::vector<Json> prefixed;
  for (const std::string& name : names) prefixed.emplace_back("holdfast." + name);
  return prefixed;
}

TEST(Events, OfAReservationReachKafkaAsItsHistoryShowsThem) {
  const Sale sale{"stripe"};
  sale.reservation.does("extend", {{"hold_seconds", 7200}});
  sale.payment.sandbox.does("decline");
  sale.payment.becomes({{"status", "failed"}});
  sale.payment.sandbox.does("pay");
  sale.reservation.becomes({{"status", "confirmed"}});
  const Json moved =
      sale.reservation.post("reschedule", {{"items", Json::array({Resource{}.item()})}}).json();
  sale.reservation.does("complete");
  const Refund refund = sale.payment.refund();
  refund.becomes({{"status", "succeeded"}});

  const Json history = sale.reservation.history();
  expect(history.pluck("type"),
         types({"reservation.created", "payment.created", "reservation.extended", "payment.failed",
                "payment.paid", "reservation.confirmed", "reservation.rescheduled",
                "reservation.completed", "refund.requested", "refund.succeeded"}));
  expect(history.pluck("sequence"), Json::array({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}));
  expect(history.elements().at(6), {{"subject", sale.reservation.id}, {"data", moved}});
  expect(history.elements().at(9)["data"], refund.read());
  await([&] { return followed(sale.reservation.id); }, history);
}

TEST(Events, OfResourcesCouponsAndAccountsHaveTheirOwnSubjects) {
  const std::string mina = unique("mina");
  const Resource show({{"host_id", mina}});
  show.patch({{"name", "Late show"}}).require_ok();
  for (const char* const method : {"PUT", "PUT", "DELETE", "DELETE"}) {
    admin().send(method, show.path + "/likes/ann").require_ok();
  }
  const Coupon coupon;
  coupon.claim("ann");
  const Reservation ticket = show.reserve("ann");
  ticket.pay("manual");
  ticket.does("complete");
  const Json payout{
      {"account", "host:" + mina}, {"currency", "KRW"}, {"amount", 1}, {"reference", mina}};
  admin().post("/v1/payouts", payout).require_ok();

  const std::map<std::string, Names> expected{
      {"resource:" + show.id,
       {"resource.created", "resource.updated", "resource.liked", "resource.unliked"}},
      {"coupon:" + coupon.id, {"coupon.created", "coupon.claimed"}},
      {"account:host:" + mina, {"payout.recorded"}}};
  for (const auto& subject : expected) {
    await([&] { return followed(subject.first).pluck("type"); }, types(subject.second));
  }
}

TEST(Events, AreCloudEventsInOrderPerSubjectWithNoCheckout) {
  const PaidSale sale{"stripe"};
  const Json history = sale.reservation.history();
  await([&] { return followed(sale.reservation.id); }, history);

  std::map<std::string, std::vector<Json>> ids_by_subject;
  for (const Json& record : read_topic()) {
    ASSERT_TRUE(record.matches({{"ce_specversion", "1.0"},
                                {"ce_subject", record["key"]},
                                {"content-type", "application/json"}}) &&
                record.has("ce_source") && record.has("ce_time") &&
                record["ce_type"].text().starts_with("holdfast.") &&
                record["ce_sequence"].text().starts_with('0') &&
                !record["value"].text().contains("checkout"))
        << record.dump();
    std::vector<Json>& ids = ids_by_subject[record["key"].text()];
    const std::size_t sequence = std::stoul(record["ce_sequence"].text());
    if (sequence == ids.size() + 1) ids.push_back(record["ce_id"]);
    ASSERT_TRUE(sequence <= ids.size() && ids.at(sequence - 1) == record["ce_id"]) << record.dump();
  }
  expect(ids_by_subject[sale.reservation.id], history.pluck("id"));
}

}  // namespace
}  // namespace holdfast::scenarios
