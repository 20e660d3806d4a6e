#pragma once

#include <string>
#include <string_view>

#include "pg/connection.hpp"

namespace holdfast::store::pg {

// A statement that takes rows, each column as `unnest($n)`. A single row goes as plain values,
// because the server takes longer to set up each `unnest` than to store the value.
class RowStatement {
 public:
  explicit RowStatement(std::string_view sql);

  // Does nothing without rows. The statement must outlive the connection.
  void queue(Connection& connection, Arrays rows) const;

 private:
  std::string for_many_;
  std::string for_one_;
};

}  // namespace holdfast::store::pg
