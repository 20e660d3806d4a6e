#pragma once

#include "holdfast/http/request.hpp"

namespace holdfast::http {

// Sets the request's id and traceparent from its headers.
void identify(Request& request);

}  // namespace holdfast::http
