#include "pg/columns.hpp"

#include <libpq-fe.h>

namespace holdfast::store::pg {
namespace {

// An array starts with its dimensions, flags, element type, length and lower bound.
constexpr std::size_t type_offset = 8;
constexpr std::size_t length_offset = 12;
constexpr std::size_t header_size = 20;
// Most arrays of one row fit, and no table has more columns.
constexpr std::size_t first_bytes = 63;
constexpr std::size_t most_columns = 32;

std::int32_t word_at(std::string_view bytes, std::size_t offset) {
  return std::byteswap(from_bytes<std::int32_t>(bytes.substr(offset, sizeof(std::int32_t))));
}

void overwrite(std::string& out, std::size_t offset, std::int32_t value) {
  value = std::byteswap(value);
  std::memcpy(&out[offset], &value, sizeof value);
}

}  // namespace

void Arrays::start_array(Type type) {
  arrays_.reserve(most_columns);
  std::string& out = arrays_.emplace_back(type.array_oid).bytes;
  out.reserve(first_bytes);
  for (const std::uint32_t word : {1U, 0U, type.oid, 0U, 1U}) put_integer(out, word);
}

// An element starts with its size, and -1 is null.
std::size_t Arrays::start_element(std::string& out) {
  out.append("\xff\xff\xff\xff", sizeof(std::int32_t));
  return out.size();
}

void Arrays::end_element(std::string& out, std::size_t start) {
  overwrite(out, start - sizeof(std::int32_t), static_cast<std::int32_t>(out.size() - start));
}

Parameters Arrays::take() {
  for (Parameter& array : arrays_) overwrite(array.bytes, length_offset, rows_);
  rows_ = 0;
  return std::exchange(arrays_, {});
}

Parameters Arrays::take_only_row() {
  Parameters row = take();
  for (Parameter& column : row) {
    column.oid = word_at(column.bytes, type_offset);
    column.is_null = word_at(column.bytes, header_size) < 0;
    column.bytes.erase(0, header_size + sizeof(std::int32_t));
  }
  return row;
}

Parameters operator+(Parameters first, Parameters second) {
  first.append_range(std::views::as_rvalue(second));
  return first;
}

bool Row::next_is_null() const {
  return PQgetisnull(result_, row_, column_) != 0;
}

std::string_view Row::next_bytes() {
  if (next_is_null()) throw std::logic_error("a column is unexpectedly null or missing");
  const int column = column_++;
  return {PQgetvalue(result_, row_, column),
          static_cast<std::size_t>(PQgetlength(result_, row_, column))};
}

}  // namespace holdfast::store::pg
