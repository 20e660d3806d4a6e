#pragma once

#include <concepts>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "holdfast/domain/working_set.hpp"

namespace holdfast {

// What is to be loaded into a WorkingSet next.
struct Reads {
  std::set<ReservationId> reservations;
  std::set<ResourceId> resources;
  std::set<CouponId> coupons;
  std::set<AccountName> accounts;
  std::set<MerchantUid> payment_owners;
  std::set<ClaimKey> claims;
  std::set<CustomerAtResource> likes;
  std::set<std::string> payouts;
  std::set<std::pair<ResourceId, Period>> occupancy;
  // Replaces what was loaded for that customer and resource.
  std::map<CustomerAtResource, Period> holdings;
  std::set<ResourceId> peaks;
  std::set<BalanceKey> balances;

  // The row that the key guards.
  void add_root(const Key& key);
  [[nodiscard]] bool empty() const { return *this == Reads{}; }
  bool operator==(const Reads&) const = default;
};

// Through this a command names its keys and its reads. It is asked again as more becomes known:
// each call returns the row if it is loaded and exists, so that further needs can follow from it.
class Needs {
 public:
  Needs(const WorkingSet& known, Reads& missing) : known_(&known), missing_(&missing) {}

  // These four also take the row's key.
  const Reservation* reservation(const ReservationId& id);
  const Resource* resource(const ResourceId& id);
  const Coupon* coupon(const CouponId& id);
  void account(const AccountName& name);
  // Looks up the reservation's id, then takes its key.
  const Reservation* reservation_of(const MerchantUid& payment);

  // Each of these is guarded by a key above, which the command must take too.
  void claim(const CouponId& coupon, const CustomerId& customer);
  void like(const ResourceId& resource, const CustomerId& customer);
  void occupancy(const ResourceId& resource, const Period& period);
  void holdings(const ResourceId& resource, const CustomerId& customer, const Period& period);
  void peak(const ResourceId& resource);
  void balance(const AccountName& account, Currency currency);
  void payout(const std::string& reference);

  // Says that what is missing will most likely reveal more keys, and so is worth loading before
  // locking. A command that does not say so, and finds more keys under the lock, starts over.
  void look_up_before_locking() { look_up_ = true; }

  [[nodiscard]] bool met() const { return met_; }
  [[nodiscard]] bool wants_look_up() const { return look_up_ && !met_; }
  // Sorted, each once.
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

 private:
  void lock(KeyKind kind, std::string id);
  template <typename RowKey, typename Value>
  const Value* read(const Table<RowKey, Value>& table, std::set<RowKey>& missing,
                    const RowKey& key);

  const WorkingSet* known_;
  Reads* missing_;
  std::vector<Key> keys_;
  bool met_ = true;
  bool look_up_ = false;
};

// A command only names what it needs, and decides. It reads no clock, socket or random source.
template <typename T>
concept Command = requires(const T& command, Needs& needs, const WorkingSet& state, Instant now) {
  command.needs(needs);
  { command.decide(state, now) } -> std::same_as<Outcome>;
};

}  // namespace holdfast
