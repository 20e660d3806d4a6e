#pragma once

#include <cstddef>
#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

// Each target includes this once, and defines `check`. A crash, a sanitizer's report and an
// exception that leaves `check` are all findings.
namespace holdfast::fuzz {

void check(std::string_view input);

inline void require(bool holds, std::source_location place = std::source_location::current()) {
  if (!holds) throw std::logic_error("the property of line " + std::to_string(place.line()));
}

}  // namespace holdfast::fuzz

// NOLINTNEXTLINE(*-identifier-naming, *-definitions-in-headers): libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  holdfast::fuzz::check({data, size});
  return 0;
}
