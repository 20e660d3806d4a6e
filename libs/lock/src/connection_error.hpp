#pragma once

#include <stdexcept>

namespace holdfast::lock::detail {

// The connection is of no further use, but another may work.
class ConnectionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace holdfast::lock::detail
