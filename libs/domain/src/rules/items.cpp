#include "holdfast/domain/rules/items.hpp"

#include <algorithm>

namespace holdfast {
namespace {

// The period asked for, if it is one that a timed resource can be booked for.
std::optional<Period> stay_of(const ItemRequest& request) {
  if (!request.starts_at || !request.ends_at) return std::nullopt;
  const Period period{.starts_at = *request.starts_at, .ends_at = *request.ends_at};
  if (period.empty() || period.ends_at - period.starts_at > longest_stay) return std::nullopt;
  return period;
}

OrRefusal<> check_times(const ItemRequest& request, std::size_t index, ResourceKind kind,
                        Instant now) {
  const auto field = [&](std::string_view name) {
    return "items[" + std::to_string(index) + "]." + std::string(name);
  };
  if (kind != ResourceKind::timed) {
    if (!request.starts_at && !request.ends_at) return {};
    return invalid(field(request.starts_at ? "starts_at" : "ends_at"),
                   "is for timed resources only");
  }
  if (!request.starts_at || !request.ends_at) {
    return invalid(field(request.starts_at ? "ends_at" : "starts_at"),
                   "is required for a timed resource");
  }
  if (!stay_of(request)) {
    return invalid(field("ends_at"), "must be after starts_at, by a year at most");
  }
  if (request.ends_at <= now) return invalid(field("ends_at"), "is past");
  return {};
}

bool can_share_a_reservation(const Resource& left, const Resource& right) {
  return left.currency == right.currency && left.settings.host == right.settings.host &&
         left.settings.policy == right.settings.policy &&
         (left.kind == ResourceKind::metered) == (right.kind == ResourceKind::metered);
}

}  // namespace

void need_to_book(Needs& needs, std::span<const ItemRequest> requests, const Taker& taker) {
  for (const ItemRequest& request : requests) {
    need_to_take(needs, request.resource, stay_of(request).value_or(all_time), taker);
  }
}

OrRefusal<Basket> fill_basket(const WorkingSet& state, Instant now,
                              std::span<const ItemRequest> requests) {
  Basket basket;
  basket.items.reserve(requests.size());
  for (const ItemRequest& request : requests) {
    const Resource* resource = state.resources.find(request.resource);
    if (resource == nullptr) return not_found("resource", request.resource.text);
    if (const auto times = check_times(request, basket.items.size(), resource->kind, now); !times) {
      return refusal_of(times);
    }
    if (basket.first == nullptr) basket.first = resource;
    if (!can_share_a_reservation(*basket.first, *resource)) {
      return refuse(Code::mixed_items, "resources " + basket.first->id.text + " and " +
                                           resource->id.text +
                                           " differ in currency, host, policy or being metered");
    }

    Item item{.resource = request.resource,
              .kind = resource->kind,
              .quantity = request.quantity,
              .starts_at = request.starts_at,
              .ends_at = request.ends_at};
    const Price& price = resource->settings.price;
    switch (resource->kind) {
      case ResourceKind::stock: basket.price += price.of(item.quantity, {}); break;
      case ResourceKind::timed:
        basket.price += price.of(item.quantity, *item.ends_at - *item.starts_at);
        break;
      case ResourceKind::metered:
        item.starts_at = now;
        item.tariff = price;
        break;
    }
    if (const auto start = item.starts_at ? item.starts_at : resource->settings.starts_at) {
      basket.start = std::min(*start, basket.start.value_or(*start));
    }
    basket.items.push_back(std::move(item));
  }
  return basket;
}

OrRefusal<> book(Draft& draft) {
  if (auto on_sale = check_on_sale(draft); !on_sale) return on_sale;
  const Reservation& reservation = draft.reservation();
  const bool holds_nothing_yet = reservation.status == ReservationStatus::pending &&
                                 reservation.policy.takes_capacity == TakesCapacity::on_payment;
  return holds_nothing_yet ? check_units(draft) : take_units(draft);
}

}  // namespace holdfast
