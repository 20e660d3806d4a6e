#include "holdfast/base/random.hpp"

#include <array>
#include <bit>
#include <string_view>

#include <openssl/rand.h>

#include "openssl.hpp"

namespace holdfast::base {
namespace {

unsigned char random_byte() {
  thread_local std::array<unsigned char, 4096> buffer;
  thread_local std::size_t left = 0;
  if (left == 0) {
    require_openssl(RAND_bytes(buffer.data(), static_cast<int>(buffer.size())) == 1,
                    "make random bytes");
    left = buffer.size();
  }
  return buffer.at(--left);
}

}  // namespace

std::uint64_t random_uint64() {
  std::array<unsigned char, sizeof(std::uint64_t)> bytes{};
  for (auto& byte : bytes) byte = random_byte();
  return std::bit_cast<std::uint64_t>(bytes);
}

std::string random_token(std::size_t length) {
  constexpr std::string_view alphabet = "abcdefghijklmnopqrstuvwxyz0123456789";
  // Bytes from here up would favour the first letters.
  constexpr std::size_t unbiased_end = 256 / alphabet.size() * alphabet.size();
  std::string token;
  token.reserve(length);
  while (token.size() < length) {
    if (const std::size_t byte = random_byte(); byte < unbiased_end) {
      token += alphabet[byte % alphabet.size()];
    }
  }
  return token;
}

}  // namespace holdfast::base
