#pragma once

#include <map>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <utility>

namespace holdfast {

// The rows of one kind that a batch has asked for, and what it has made of them.
template <typename RowKey, typename Value>
class Table {
 public:
  struct Row {
    // Unset if there is no such row.
    std::optional<Value> value;
    bool changed = false;
    // Once changed: what is stored.
    std::optional<Value> stored;
  };

  [[nodiscard]] bool knows(const RowKey& key) const { return rows_.contains(key); }

  // Null if there is no such row. Reading what `needs` did not ask for is a bug, and throws.
  [[nodiscard]] const Value* find(const RowKey& key) const {
    const auto row = rows_.find(key);
    if (row == rows_.end())
      throw std::logic_error("a command read a row that it had not asked for");
    return row->second.value ? &*row->second.value : nullptr;
  }

  void load(const RowKey& key, std::optional<Value> value) { rows_[key].value = std::move(value); }

  void put(const RowKey& key, Value value) {
    Row& row = rows_[key];
    if (row.value == value) return;
    if (!std::exchange(row.changed, true)) row.stored = std::move(row.value);
    row.value = std::move(value);
  }

  Value& edit(const RowKey& key) {
    Row& row = rows_.at(key);
    if (!std::exchange(row.changed, true)) row.stored = row.value;
    return row.value.value();
  }

  // In key order.
  [[nodiscard]] auto changes() const {
    return rows_ | std::views::values | std::views::filter(&Row::changed);
  }

 private:
  std::map<RowKey, Row> rows_;
};

}  // namespace holdfast
