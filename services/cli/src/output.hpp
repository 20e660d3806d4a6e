#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/fwd.hpp>

#include "holdfast/domain/money.hpp"

namespace holdfast::cli {

using Row = std::vector<std::string>;

// In aligned columns. Control characters show as "?", so that users' text cannot steer a terminal.
void print_table(const std::vector<Row>& rows, std::string_view indent = "");

// On one line.
void print_json(const boost::json::value& value);

// In the major unit: "USD 10.50", "KRW 81,000".
std::string money_text(Money money);

// "0.4 ms", "250 ms", "3.2 s".
std::string duration_text(std::chrono::duration<double> duration);

// With one digit after the point.
std::string decimal_text(double number);

}  // namespace holdfast::cli
