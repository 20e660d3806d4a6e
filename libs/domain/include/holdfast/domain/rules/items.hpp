#pragma once

#include <optional>
#include <span>
#include <vector>

#include "holdfast/domain/rules/capacity.hpp"

// From the items that a caller asks for to those of a reservation.
namespace holdfast {

struct ItemRequest {
  ResourceId resource;
  Units quantity = 1;
  std::optional<Instant> starts_at;
  std::optional<Instant> ends_at;
};

struct Basket {
  std::vector<Item> items;
  // Its currency, host and policy are those of all the items.
  const Resource* first = nullptr;
  // Above max_amount if it is too much. 0 for metered items.
  Amount price = 0;
  std::optional<Instant> start;
};

void need_to_book(Needs& needs, std::span<const ItemRequest> requests, const Taker& taker);

// Refuses unknown resources, wrong times and items that cannot share a reservation.
OrRefusal<Basket> fill_basket(const WorkingSet& state, Instant now,
                              std::span<const ItemRequest> requests);

// Takes the units of the reservation's items, unless it holds nothing until it is paid: then they
// only have to be free.
OrRefusal<> book(Draft& draft);

}  // namespace holdfast
