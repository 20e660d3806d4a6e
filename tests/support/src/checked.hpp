#pragma once

#include <cerrno>
#include <system_error>

namespace holdfast::test_support {

/// The result of a system call, unless it failed.
template <class Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), call};
  return result;
}

}  // namespace holdfast::test_support
