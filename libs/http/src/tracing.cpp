#include "tracing.hpp"

#include <algorithm>
#include <cstddef>

#include "holdfast/base/random.hpp"

namespace holdfast::http {
namespace {

constexpr std::size_t id_limit = 128;
constexpr std::size_t new_id_length = 15;
constexpr std::string_view traceparent_shape =
    "xx-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx-xxxxxxxxxxxxxxxx-xx";

bool is_plain_id(std::string_view id) {
  return !id.empty() && id.size() <= id_limit &&
         std::ranges::all_of(id, [](char letter) { return letter > ' ' && letter <= '~'; });
}

// https://www.w3.org/TR/trace-context/#traceparent-header
bool is_traceparent(std::string_view text) {
  const auto known = text.substr(0, traceparent_shape.size());
  const auto added = text.substr(known.size());
  const bool shaped = std::ranges::equal(known, traceparent_shape, [](char actual, char wanted) {
    if (wanted == '-') return actual == '-';
    return (actual >= '0' && actual <= '9') || (actual >= 'a' && actual <= 'f');
  });
  if (!shaped || text.starts_with("ff")) return false;
  // Only later versions may add fields.
  if (!added.empty() && (text.starts_with("00") || !added.starts_with('-'))) return false;
  const auto is_set = [](std::string_view id) {
    return id.find_first_not_of('0') != std::string_view::npos;
  };
  return is_set(text.substr(3, 32)) && is_set(text.substr(36, 16));
}

}  // namespace

void identify(Request& request) {
  const auto id = find_field(request.headers, "x-request-id").value_or("");
  request.id = is_plain_id(id) ? std::string{id} : base::random_token(new_id_length);
  const auto traceparent = find_field(request.headers, "traceparent").value_or("");
  if (is_traceparent(traceparent)) {
    request.traceparent.assign("00").append(traceparent.substr(2, traceparent_shape.size() - 2));
  }
}

}  // namespace holdfast::http
