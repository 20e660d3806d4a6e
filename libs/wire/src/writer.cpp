#include "writer.hpp"

#include "holdfast/base/time.hpp"

namespace holdfast::wire {

void Writer::write(std::int64_t number) {
  out_ += std::to_string(number);
}

void Writer::write(std::string_view text) {
  std::array<char, 256> buffer;
  escaper_.reset(text);
  while (!escaper_.done()) out_ += std::string_view(escaper_.read(buffer.data(), buffer.size()));
}

void Writer::write(Instant time) {
  out_ += '"';
  base::append_rfc3339(out_, time);
  out_ += '"';
}

}  // namespace holdfast::wire
