#pragma once

#include <string>
#include <utility>

namespace holdfast::base {

// Text that must reach no log, event or metric. It has no formatter and no conversion, so every use
// is a call of reveal() that a reviewer can find.
class Secret {
 public:
  Secret() = default;
  explicit Secret(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] const std::string& reveal() const { return text_; }
  [[nodiscard]] bool empty() const { return text_.empty(); }

 private:
  std::string text_;
};

}  // namespace holdfast::base
