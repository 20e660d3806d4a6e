#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/serializer.hpp>

#include "holdfast/domain/ids.hpp"
#include "holdfast/domain/money.hpp"
#include "holdfast/domain/names.hpp"

namespace holdfast::wire {

// Text that is JSON already.
struct Raw {
  std::string_view json;
};

// Appends our types as JSON, with no tree in between: every booking is rendered while its keys are
// held. Field names are literals; all other text is escaped by Boost.JSON.
class Writer {
 public:
  Writer() { out_.reserve(512); }

  template <typename T>
  Writer& field(std::string_view name, const T& value) {
    separate();
    out_.append("\"").append(name).append("\":");
    write(value);
    return *this;
  }

  // Writes null for an unset value.
  template <typename T, typename Fill>
  Writer& object(std::string_view name, const std::optional<T>& value, Fill fill) {
    return value ? object(name, [&] { fill(*value); }) : field(name, Raw{"null"});
  }

  template <typename Fill>
  Writer& object(std::string_view name, Fill fill) {
    field(name, Raw{"{"});
    fill();
    out_ += '}';
    return *this;
  }

  // A list with one object for each element.
  template <typename Range, typename Fill>
  Writer& objects(std::string_view name, const Range& elements, Fill fill) {
    field(name, Raw{"["});
    for (const auto& element : elements) {
      separate();
      out_ += '{';
      fill(element);
      out_ += '}';
    }
    out_ += ']';
    return *this;
  }

  std::string finish() { return std::move(out_ += '}'); }

 private:
  void separate() {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  }

  void write(Raw raw) { out_ += raw.json; }
  void write(std::same_as<bool> auto flag) { out_ += flag ? "true" : "false"; }
  void write(std::int64_t number);
  void write(std::string_view text);
  void write(Instant time);
  void write(Bps rate) { write(rate.value); }
  void write(Currency currency) { write_plain(currency.code()); }
  void write(const Uuid& id) { write_plain(id.text()); }
  void write(Named auto value) { write_plain(name_of(value)); }

  template <typename Tag>
  void write(const Id<Tag>& id) {
    write(id.text);
  }

  template <typename Ratio>
  void write(std::chrono::duration<std::int64_t, Ratio> length) {
    write(length.count());
  }

  template <typename T>
  void write(const std::optional<T>& value) {
    value ? write(*value) : write(Raw{"null"});
  }

  template <typename T>
  void write(const std::vector<T>& values) {
    out_ += '[';
    for (const T& value : values) {
      separate();
      write(value);
    }
    out_ += ']';
  }

  // For text that has nothing to escape.
  void write_plain(std::string_view text) { out_.append("\"").append(text).append("\""); }

  std::string out_ = "{";
  boost::json::serializer escaper_;
};

}  // namespace holdfast::wire
