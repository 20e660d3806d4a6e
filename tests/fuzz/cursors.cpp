#include "holdfast/base/encoding.hpp"
#include "holdfast/http/response.hpp"
#include "holdfast/wire/paging.hpp"

#include "fuzz.hpp"

namespace holdfast::fuzz {
namespace {

std::optional<store::Cursor> read(std::string after) {
  try {
    return wire::ListQuery({{"after", std::move(after)}}, {}).page.after;
  } catch (const http::ProblemError& error) {
    require(error.problem().field == "after");
    return std::nullopt;
  }
}

std::string written(const store::Cursor& cursor) {
  const std::string page = wire::page_json({}, cursor);
  const std::size_t end = page.rfind('"');
  const std::size_t start = page.rfind('"', end - 1) + 1;
  return page.substr(start, end - start);
}

}  // namespace

void check(std::string_view input) {
  // Few mutations leave hex intact, so the input is also tried as what the hex stands for.
  for (const auto& cursor : {read(std::string(input)), read(base::to_hex(input))}) {
    if (!cursor) continue;
    require(wire::is_text(cursor->id, wire::longest_text));
    const auto again = read(written(*cursor));
    require(again && again->time == cursor->time && again->id == cursor->id);
  }
}

}  // namespace holdfast::fuzz
