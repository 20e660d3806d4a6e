#pragma once

#include <string_view>

#include "holdfast/events/event.hpp"

#include "kafka.hpp"

// An event as a Kafka record, in the binary mode of CloudEvents 1.0: the key is the subject, the
// value is the data, and the rest is in headers.
namespace holdfast::events {

using Headers = Owned<rd_kafka_headers_t, rd_kafka_headers_destroy>;

Headers headers_of(const Event& event);

// Empty for a record that is not a CloudEvent.
std::string_view type_of(const rd_kafka_message_t& record);
// Refers to `record`.
Event event_of(const rd_kafka_message_t& record);

}  // namespace holdfast::events
