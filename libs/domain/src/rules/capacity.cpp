#include "holdfast/domain/rules/capacity.hpp"

#include <algorithm>
#include <span>

namespace holdfast {
namespace {

std::optional<Units> limit_for(const Resource& resource, bool self_service) {
  if (resource.settings.max_per_customer || !self_service)
    return resource.settings.max_per_customer;
  return self_service_limit;
}

// The most units of the item's resource that are taken during its period, if the draft's moves and
// the items before it are added to `base`.
Units peak_with(Timeline base, const Draft& draft, std::span<const Item> earlier,
                const Item& item) {
  for (const UnitMove& move : draft.moves()) {
    if (move.resource == item.resource) base.add(move.period, move.delta);
  }
  for (const Item& other : earlier) {
    if (other.resource == item.resource) base.add(other.period(), other.quantity);
  }
  return base.peak(item.period());
}

OrRefusal<> check_item(const Draft& draft, std::span<const Item> earlier, const Item& item) {
  const WorkingSet& state = draft.state();
  const Reservation& reservation = draft.reservation();
  const Resource& resource = *state.resources.find(item.resource);
  const Period period = item.period();

  Timeline occupancy;
  if (resource.kind == ResourceKind::timed) {
    occupancy = state.occupancy.at(item.resource).timeline.slice(period);
  }
  const Units free = resource.settings.capacity - resource.taken -
                     peak_with(std::move(occupancy), draft, earlier, item);
  if (item.quantity > free) {
    return refuse(Code::sold_out, "resource " + item.resource.text + " has " +
                                      std::to_string(std::max<Units>(free, 0)) + " available");
  }

  if (const auto limit = limit_for(resource, reservation.self_service)) {
    const Timeline& own = state.holdings.at({item.resource, reservation.customer}).timeline;
    if (peak_with(own.slice(period), draft, earlier, item) + item.quantity > *limit) {
      return refuse(Code::customer_limit, "resource " + item.resource.text + " allows " +
                                              std::to_string(*limit) + " for each customer");
    }
  }
  return {};
}

void free_from(Draft& draft, Item& item, Instant from) {
  if (!item.held || from >= item.held->ends_at) return;
  const Period freed{.starts_at = std::max(from, item.held->starts_at),
                     .ends_at = item.held->ends_at};
  draft.move_units(item.resource, freed, -item.quantity);
  item.held->ends_at = freed.starts_at;
  if (item.held->empty()) item.held.reset();
}

}  // namespace

void need_to_take(Needs& needs, const ResourceId& resource, const Period& period,
                  const Taker& taker) {
  const Resource* found = needs.resource(resource);
  if (found == nullptr) return;
  // A request with the wrong kind of period is refused before anything is read.
  if ((found->kind == ResourceKind::timed) == (period == all_time)) return;
  if (found->kind == ResourceKind::timed) needs.occupancy(resource, period);
  if (limit_for(*found, taker.self_service)) needs.holdings(resource, taker.customer, period);
}

void need_to_take(Needs& needs, const Reservation& reservation) {
  for (const Item& item : reservation.items) {
    need_to_take(needs, item.resource, item.period(),
                 {.customer = reservation.customer, .self_service = reservation.self_service});
  }
}

void need_to_free(Needs& needs, const Reservation& reservation) {
  for (const Item& item : reservation.items) {
    if (!item.held) continue;
    needs.resource(item.resource);
    if (item.kind == ResourceKind::timed) needs.occupancy(item.resource, *item.held);
  }
}

OrRefusal<> check_on_sale(const Draft& draft) {
  for (const Item& item : draft.reservation().items) {
    if (!draft.state().resources.find(item.resource)->settings.sales.contains(draft.now())) {
      return refuse(Code::not_on_sale, "resource " + item.resource.text + " is not on sale now");
    }
  }
  return {};
}

OrRefusal<> check_units(const Draft& draft) {
  const std::span items = draft.reservation().items;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (auto fits = check_item(draft, items.first(index), items[index]); !fits) return fits;
  }
  return {};
}

OrRefusal<> take_units(Draft& draft) {
  if (auto fits = check_units(draft); !fits) return fits;
  for (Item& item : draft.reservation().items) {
    item.held = item.period();
    draft.move_units(item.resource, *item.held, item.quantity);
  }
  return {};
}

void free_all_units(Draft& draft) {
  for (Item& item : draft.reservation().items) free_from(draft, item, Instant::min());
}

void free_rest_of_stay(Draft& draft) {
  for (Item& item : draft.reservation().items) {
    if (item.kind == ResourceKind::timed) free_from(draft, item, draft.now());
    if (item.kind == ResourceKind::metered) free_from(draft, item, Instant::min());
  }
}

}  // namespace holdfast
