#pragma once

#include <optional>
#include <span>
#include <string>

#include "holdfast/http/request.hpp"
#include "holdfast/http/response.hpp"
#include "holdfast/http/router.hpp"

namespace holdfast::http {

// What any reply to `request` must carry. Nothing while no origin is listed.
Fields cors_headers(std::span<const std::string> origins, const Request& request);

// The reply, if `request` is a preflight from a listed origin for a path that exists.
std::optional<Response> answer_preflight(std::span<const std::string> origins, const Router& router,
                                         const Request& request);

}  // namespace holdfast::http
