#pragma once

// What one load or store of a lane group costs in device memory and in scratch.

#include <cobble/base/error.hpp>
#include <cobble/base/index.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace cobble::model {

/// One load or store of a lane group.
struct Access {
  static constexpr Index idle = -1; ///< Stands for the address of a lane that takes no part.

  std::vector<Index> addresses; ///< For each lane, in bytes from an aligned start, or `idle`.
  int bytes = 4;                ///< That each lane moves.
};

/// How an access uses memory's transactions.
struct Coalescing {
  Index transactions = 0; ///< Those that it needs.
  Index least = 0;        ///< If the same bytes were dense and aligned.
  double efficiency = 1;  ///< The share of the bytes moved that were asked for.
};

/// How an access uses scratch's banks.
struct BankUse {
  Index passes = 0; ///< Those that it needs.
  Index least = 0;  ///< With no conflicts.
  Index ways = 0;   ///< The most words that one bank has to serve at once.

  /// The passes beyond the least.
  [[nodiscard]] Index conflicts() const { return passes - least; }
};

} // namespace cobble::model

namespace cobble::detail {

inline constexpr Index last_address = Index{1} << 60;

inline void check_access(const char* call, const model::Access& access) {
  constexpr int widest = 1024;
  if (access.bytes < 1 || access.bytes > widest)
    fail(call, "a lane can move from 1 to ", widest, " bytes, but not ", access.bytes);
  for (const Index address : access.addresses)
    if (address < model::Access::idle || address > last_address) fail(call, "an address cannot be ", address);
}

/// Adds the numbers of the blocks of `size` bytes that a lane touches.
inline void add_blocks(Index address, int bytes, int size, std::set<Index>& blocks) {
  if (address == model::Access::idle) return;
  for (Index block = address / size; block <= (address + bytes - 1) / size; ++block) blocks.insert(block);
}

} // namespace cobble::detail

namespace cobble::model {

/// Lane i moves element `offset + i * stride` of an array whose elements have `bytes`.
inline Access strided_access(int lanes, int bytes, Index stride, Index offset = 0) {
  constexpr const char* call = "model::strided_access";
  Access access{{}, bytes};
  detail::check_access(call, access);
  if (lanes < 1 || lanes > 1024 || stride < 0 || offset < 0)
    detail::fail(call, "an access cannot have ", lanes, " lanes, a stride of ", stride, " and an offset of ", offset);
  if (std::max(stride, offset) > detail::last_address / lanes / bytes)
    detail::fail(call, "a stride of ", stride, " and an offset of ", offset, " overflow an address");
  for (int lane = 0; lane < lanes; ++lane) access.addresses.push_back((offset + lane * stride) * bytes);
  return access;
}

/// In device memory, which moves aligned blocks of `transaction_bytes`.
inline Coalescing coalescing(const Access& access, int transaction_bytes) {
  detail::check_access("model::coalescing", access);
  if (transaction_bytes < 1)
    detail::fail("model::coalescing", "a transaction cannot have ", transaction_bytes, " bytes");
  std::set<Index> bytes;
  std::set<Index> blocks;
  for (const Index address : access.addresses) {
    detail::add_blocks(address, access.bytes, 1, bytes);
    detail::add_blocks(address, access.bytes, transaction_bytes, blocks);
  }
  if (blocks.empty()) return {};
  return {std::ssize(blocks), detail::ceil_div(std::ssize(bytes), transaction_bytes),
          static_cast<double>(bytes.size()) / static_cast<double>(std::ssize(blocks) * transaction_bytes)};
}

/// In scratch of `banks` banks, each four bytes wide. It serves as many neighbouring lanes at once as would fill the
/// banks. Those that share a word share a pass, and different words of one bank take one each.
inline BankUse bank_use(const Access& access, int banks) {
  constexpr int word_bytes = 4;
  detail::check_access("model::bank_use", access);
  if (banks < 1) detail::fail("model::bank_use", "scratch cannot have ", banks, " banks");
  const auto together =
      static_cast<std::size_t>(std::max<Index>(banks / detail::ceil_div(access.bytes, word_bytes), 1));
  BankUse use;
  for (std::size_t first = 0; first < access.addresses.size(); first += together) {
    std::set<Index> words;
    for (std::size_t lane = first; lane < std::min(first + together, access.addresses.size()); ++lane)
      detail::add_blocks(access.addresses[lane], access.bytes, word_bytes, words);
    std::map<Index, Index> in_bank;
    Index passes = 0;
    for (const Index word : words) passes = std::max(passes, ++in_bank[word % banks]);
    use.passes += passes;
    use.least += detail::ceil_div(std::ssize(words), banks);
    use.ways = std::max(use.ways, passes);
  }
  return use;
}

} // namespace cobble::model
