#include "holdfast/base/process.hpp"
#include "holdfast/service/service.hpp"

#include "expiry.hpp"
#include "routes.hpp"

namespace holdfast::reservation {
namespace {

void run(const base::Settings& settings) {
  service::Service service(settings, {.api = "0.0.0.0:8080", .metrics = "0.0.0.0:9090"});
  add_reservation_routes(service.api());
  add_resource_routes(service.api());
  add_coupon_routes(service.api());
  if (!service.start()) return;

  const Expiry expiry(service.backend());
  service.serve();
}

}  // namespace
}  // namespace holdfast::reservation

int main() {
  return holdfast::base::run_main("holdfast-reservation", holdfast::reservation::run);
}
