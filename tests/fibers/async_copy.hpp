#pragma once

// A stand-in for cp.async on teams of 32 lanes. It takes all the freedom that the hardware has: a copy spoils its
// target at once, and arrives only when its thread waits for it.

#include "fibers/space.hpp"

#include <cobble/backend/async_copy_traits.hpp>

#include <cstring>
#include <deque>
#include <map>

template <> struct cobble::detail::AsyncCopy<test::Fibers<32>> {
  static constexpr bool exists = true;
  static constexpr const char* name = "late copies";
  template <class T> static constexpr bool takes = sizeof(T) == 4 || sizeof(T) == 8;

  template <class T> static void start(T* scratch, const T* source) { add({scratch, source, sizeof(T), sizeof(T)}); }
  template <bool IsCached = false> static void start_pack(void* scratch, const void* source, int bytes) {
    add({scratch, source, static_cast<std::size_t>(bytes), 16});
  }

  static void commit() { own_groups().emplace_back(); }

  template <int Pending> static void wait() {
    for (auto& groups = own_groups(); groups.size() > Pending + 1; groups.pop_front())
      for (const Copy& copy : groups.front()) {
        std::memset(copy.target, 0, copy.written);
        if (copy.read > 0) std::memcpy(copy.target, copy.source, copy.read);
      }
  }

private:
  struct Copy {
    void* target;
    const void* source;
    std::size_t read;
    std::size_t written;
  };

  /// The last is still open.
  static std::deque<std::vector<Copy>>& own_groups() {
    thread_local std::map<int, std::deque<std::vector<Copy>>> of_rank;
    return of_rank.try_emplace(test::fibers::own_rank(), 1).first->second;
  }

  static void add(const Copy& copy) {
    std::memset(copy.target, 0xff, copy.written);
    own_groups().back().push_back(copy);
  }
};
