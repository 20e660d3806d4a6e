#include "percent.hpp"

#include <boost/url/pct_string_view.hpp>

#include "problems.hpp"

namespace holdfast::http {

std::string percent_decode(std::string_view text, Plus plus) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  if (!encoded) throw malformed("A % is not followed by two hexadecimal digits.");
  return encoded->decode(boost::urls::encoding_opts{plus == Plus::is_space});
}

}  // namespace holdfast::http
