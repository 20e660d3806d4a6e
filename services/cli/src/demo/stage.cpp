#include "demo/stage.hpp"

#include <algorithm>
#include <chrono>

#include "holdfast/base/random.hpp"
#include "holdfast/events/topic.hpp"

namespace holdfast::cli::demo {
namespace {

base::Secret api_key(const base::Settings& settings) {
  if (!settings.find("API_KEY")) throw not_sourced("API_KEY");
  return settings.required_secret("API_KEY");
}

events::Config topic_once_it_exists(const base::Settings& settings) {
  auto config = events::Config::from(settings);
  // Services that have just become ready may still be creating it.
  await([&] { return events::describe_topic(config).has_value(); });
  return config;
}

}  // namespace

Stage::Stage(const base::Settings& settings)
    : reservations(settings, "RESERVATION_URLS", api_key(settings)),
      payments(settings, "PAYMENT_URLS", api_key(settings)),
      sandbox(settings, "SANDBOX_URL", {}),
      run_(base::random_token(6)),
      reader_(topic_once_it_exists(settings), events::Reader::Start::now) {}

std::string Stage::id(std::string_view name) const {
  return std::string{name} + "-" + run_;
}

Reply Stage::reserve(const std::string& customer, const json::object& item) {
  return reservations.attempt("/v1/reservations",
                              {{"customer_id", customer}, {"items", json::array(1, item)}});
}

json::value Stage::reservation(const std::string& id) {
  return reservations.get("/v1/reservations/" + id);
}

json::value Stage::await_status(const std::string& reservation_id, std::string_view status) {
  json::value found;
  await([&] { return (found = reservation(reservation_id)).at("status").as_string() == status; });
  return found;
}

json::value Stage::pay(json::object fields) {
  fields["provider"] = "stripe";
  json::value payment = payments.post("/v1/payments", fields);
  sandbox.post("/sandbox/payments/" + text_at(payment, "merchant_uid") + "/pay");
  return payment;
}

std::int64_t Stage::await_refund(const json::value& payment) {
  const std::string uid = text_at(payment, "merchant_uid");
  await([&] { return payments.get("/v1/payments/" + uid).at("refunded") != 0; });
  return sandbox.get("/sandbox/payments/" + uid).at("refunded").as_int64();
}

Count Stage::count_events(const std::string& type, const std::vector<std::string>& subjects,
                          std::int64_t expected) {
  Count count{.what = type + " events", .source = "Kafka", .expected = expected};
  await([&] {
    reader_.poll(std::chrono::milliseconds{0}, [this](const events::Event& event) {
      events_[{std::string{event.type}, std::string{event.subject}}].emplace(event.id);
    });
    count.counted = 0;
    for (const auto& subject : subjects)
      count.counted += std::ssize(events_[{"holdfast." + type, subject}]);
    return count.counted >= expected;
  });
  return count;
}

std::vector<std::string> created_ids(const std::vector<Reply>& replies) {
  std::vector<std::string> ids;
  for (const Reply& reply : replies) {
    if (reply.ok()) ids.push_back(text_at(reply.body, "id"));
  }
  return ids;
}

std::int64_t count_created(const std::vector<Reply>& replies) {
  return std::ranges::count_if(replies, &Reply::ok);
}

std::int64_t count_refused(const std::vector<Reply>& replies, std::string_view code) {
  return std::ranges::count_if(replies, [&](const Reply& reply) { return reply.refused_as(code); });
}

}  // namespace holdfast::cli::demo
