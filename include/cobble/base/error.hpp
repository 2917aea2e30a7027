#pragma once

#include <initializer_list>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace cobble {

/// What every Cobble call throws. The message starts with the call's name.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// A value to print, with its type hidden, so that the code of a stream is compiled once and not for each message.
struct Printed {
  template <class T>
  explicit Printed(const T& part)
      : value(static_cast<const void*>(&part)),
        print([](std::ostream& out, const void* at) { out << *static_cast<const T*>(at); }) {}
  explicit Printed(const char* text)
      : value(text), print([](std::ostream& out, const void* at) { out << static_cast<const char*>(at); }) {}

  const void* value;
  void (*print)(std::ostream& out, const void* value);
};

[[gnu::noinline]] inline std::string join_printed(std::initializer_list<Printed> parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  for (const Printed& part : parts) part.print(text, part.value);
  return text.str();
}

template <class... Parts> std::string join(const Parts&... parts) { return join_printed({Printed(parts)...}); }

// What only errors and reports reach is marked cold, so that it is compiled for size, which takes far less time.
[[noreturn, gnu::cold]] inline void fail_printed(const char* call, std::initializer_list<Printed> parts) {
  throw Error(join("cobble::", call, ": ", join_printed(parts)));
}

template <class... Parts> [[noreturn]] void fail(const char* call, const Parts&... parts) {
  fail_printed(call, {Printed(parts)...});
}

/// Names the public call that this thread is in, for the errors of allocations deep inside it. Copies do nothing.
class CallScope {
public:
  explicit CallScope(const char* call) : outer_(std::exchange(current(), call)), is_open_(true) {}
  CallScope(const CallScope& /*open*/) {}
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() {
    if (is_open_) current() = outer_;
  }

  static const char* name_or(const char* otherwise) { return current() != nullptr ? current() : otherwise; }

private:
  static const char*& current() {
    thread_local const char* call = nullptr;
    return call;
  }

  const char* outer_ = nullptr;
  bool is_open_ = false;
};

} // namespace detail
} // namespace cobble
