#pragma once

#include <algorithm>

namespace holdfast {

// The first element whose `member` equals `value`, or null.
template <typename Range, typename Value, typename Member>
auto* find_in(Range& range, const Value& value, Member member) {
  const auto found = std::ranges::find(range, value, member);
  return found == range.end() ? nullptr : &*found;
}

}  // namespace holdfast
