#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace holdfast::base {

// OpenSSL's bytes are unsigned.
inline const unsigned char* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}
inline unsigned char* as_unsigned(char* bytes) {
  return reinterpret_cast<unsigned char*>(bytes);
}

inline void require_openssl(bool succeeded, const char* action) {
  if (!succeeded) throw std::runtime_error{std::string{"OpenSSL could not "} + action};
}

}  // namespace holdfast::base
