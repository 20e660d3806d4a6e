// The only file that depends on where the checkout is, so ccache can share all others.
#include "holdfast/test_support/process.hpp"

namespace holdfast::test_support {

std::string program(std::string_view name) {
  return std::string{HOLDFAST_BIN_DIR "/"}.append(name);
}

std::string source_file(std::string_view relative) {
  return std::string{HOLDFAST_SOURCE_DIR "/"}.append(relative);
}

}  // namespace holdfast::test_support
