#pragma once

#include "holdfast/http/router.hpp"

#include "books.hpp"
#include "courier.hpp"
#include "provider.hpp"

namespace holdfast::sandbox {

// What the routes work on. It must outlive them.
struct Sandbox {
  Books books;
  Providers providers;
  Courier courier;
};

// The providers' own APIs, with keys, idempotency and faults.
void add_provider_routes(http::Router& router, Sandbox& sandbox);
// /sandbox/...
void add_control_routes(http::Router& router, Sandbox& sandbox);
// The pages for people.
void add_checkout_routes(http::Router& router, Sandbox& sandbox);

}  // namespace holdfast::sandbox
