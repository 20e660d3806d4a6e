#pragma once

#include <string_view>

namespace holdfast::service {

// What a service says of its own API.
struct Reference {
  std::string_view openapi;
  std::string_view page;
};

// Defined in each program, by holdfast_embed_reference() of cmake/targets.cmake.
Reference embedded_reference();

}  // namespace holdfast::service
