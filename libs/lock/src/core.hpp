#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "keeper.hpp"
#include "lines.hpp"
#include "subscriber.hpp"

namespace holdfast::lock::detail {

struct Attempt {
  Batch batch;
  std::optional<std::chrono::milliseconds> retry_after;
};

[[nodiscard]] Error unavailable(const Fault& fault);

// The parts of a client, in the order in which they depend on each other.
struct Core {
  explicit Core(const Config& config);

  [[nodiscard]] std::string new_owner();

  // The one way to get a lock: every form of acquisition is made of these.
  [[nodiscard]] Answer<Attempt> attempt(const Bid& bid, std::chrono::milliseconds max_hold,
                                        std::shared_ptr<Place> place = {});

  const std::string id;
  std::atomic<std::uint64_t> owners{0};
  Observer no_observer;
  Observer& observer;
  Lines lines;
  Dialer dialer;
  Link link;
  Protocol protocol;
  Subscriber subscriber;
  Keeper keeper;
};

}  // namespace holdfast::lock::detail
