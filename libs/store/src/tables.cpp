#include "tables.hpp"

#include <format>
#include <ranges>

namespace holdfast::store {
namespace {

// Joins what `word` makes of each column and its number.
template <typename Word>
std::string for_each_name(std::string_view columns, Word word) {
  std::string list;
  for (int number = 0; const auto column : std::views::split(columns, std::string_view(", "))) {
    if (number > 0) list += ", ";
    list += word(std::string_view(column), ++number);
  }
  return list;
}

std::string insert_into(std::string_view table, std::string_view columns) {
  // In the select list they run in step; in FROM each would first be copied aside.
  const auto array = [](auto /*column*/, int number) { return std::format("unnest(${})", number); };
  return std::format("INSERT INTO {} ({}) SELECT {}", table, columns,
                     for_each_name(columns, array));
}

std::string or_update(std::string_view columns, std::string_view key) {
  const auto value = [](auto column, int /*number*/) { return std::format("excluded.{}", column); };
  return std::format(" ON CONFLICT ({}) DO UPDATE SET ({}) = ({})", key, columns,
                     for_each_name(columns, value));
}

}  // namespace

TableSql::TableSql(std::string_view table, std::string_view columns, std::string_view key,
                   std::string_view filter)
    : select(std::format("SELECT {} FROM {} WHERE {}", columns, table, filter)),
      select_and_lock(select + " FOR NO KEY UPDATE SKIP LOCKED"),
      insert(insert_into(table, columns)),
      upsert(insert_into(table, columns) + or_update(columns, key)) {}

const Tables& tables() {
  static const Tables all;
  return all;
}

}  // namespace holdfast::store
