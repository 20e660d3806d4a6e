#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// Fit for secrets, and cheap enough for every request: each thread buffers OpenSSL's generator.
namespace holdfast::base {

std::uint64_t random_uint64();

// Uniform over [a-z0-9].
std::string random_token(std::size_t length);

}  // namespace holdfast::base
