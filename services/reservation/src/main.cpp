#include "holdfast/base/process.hpp"
#include "holdfast/service/service.hpp"

#include "expiry.hpp"
#include "routes.hpp"

int main() {
  using namespace holdfast;
  return base::run_main("holdfast-reservation", [](const base::Settings& settings) {
    service::Service service(settings, {.api = "0.0.0.0:8080", .metrics = "0.0.0.0:9090"});
    reservation::add_reservation_routes(service.api());
    reservation::add_resource_routes(service.api());
    reservation::add_coupon_routes(service.api());
    if (!service.start()) return;

    const reservation::Expiry expiry(service.backend());
    service.serve();
  });
}
