#include "tables.hpp"

#include <format>
#include <ranges>

namespace holdfast::store {

TableSql::TableSql(std::string_view table, std::string_view columns, std::string_view key,
                   std::string_view filter)
    : select(std::format("SELECT {} FROM {} WHERE {}", columns, table, filter)),
      select_and_lock(select + " FOR NO KEY UPDATE SKIP LOCKED") {
  std::string arrays;
  std::string new_values;
  for (int number = 0; const auto column : std::views::split(columns, std::string_view(", "))) {
    const std::string_view comma = number == 0 ? "" : ", ";
    // In the select list they run in step; in FROM each would first be copied aside.
    arrays += std::format("{}unnest(${})", comma, ++number);
    new_values += std::format("{}excluded.{}", comma, std::string_view(column));
  }
  insert = std::format("INSERT INTO {} ({}) SELECT {}", table, columns, arrays);
  upsert = std::format("{} ON CONFLICT ({}) DO UPDATE SET ({}) = ({})", insert, key, columns,
                       new_values);
}

const Tables& tables() {
  static const Tables all;
  return all;
}

}  // namespace holdfast::store
