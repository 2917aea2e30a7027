#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace cobble {

/// What every Cobble call throws. The message starts with the call's name.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class... Parts> std::string join(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts> [[noreturn]] void fail(const char* call, const Parts&... parts) {
  throw Error(join("cobble::", call, ": ", parts...));
}

} // namespace detail
} // namespace cobble
