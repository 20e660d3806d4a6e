#include "books.hpp"

namespace holdfast::sandbox {

Payment* Order::payment(std::optional<ProviderName> provider) {
  Payment* newest = nullptr;
  for (Payment& payment : payments) {
    if (provider.value_or(payment.provider) != payment.provider) continue;
    if (payment.status == Payment::Status::paid) return &payment;
    newest = &payment;
  }
  return newest;
}

void Order::announce(std::vector<Webhook> news) {
  for (Webhook& webhook : news) webhooks.push_back(std::make_shared<Parcel>(std::move(webhook)));
}

void Order::dispatch(Courier& courier, bool send) {
  for (; dispatched < webhooks.size(); ++dispatched) {
    if (send) courier.send(webhooks[dispatched]);
  }
}

std::string Books::owner_of(std::string_view id) {
  const std::string* const owner = owners.find(std::string{id});
  return owner != nullptr ? *owner : "";
}

}  // namespace holdfast::sandbox
