#include "pg/row_statement.hpp"

#include <ranges>

namespace holdfast::store::pg {

RowStatement::RowStatement(std::string_view sql)
    : for_many_(sql),
      for_one_(std::from_range,
               sql | std::views::split(std::string_view("unnest")) | std::views::join) {}

void RowStatement::queue(Connection& connection, Arrays rows) const {
  if (rows.has_one_row()) {
    connection.queue(for_one_.c_str(), rows.take_only_row());
  } else if (!rows.empty()) {
    connection.queue(for_many_.c_str(), rows.take());
  }
}

}  // namespace holdfast::store::pg
