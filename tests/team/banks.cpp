#include "support/catch.hpp"

#include <cobble/model/device/access.hpp>
#include <cobble/team/tile.hpp>

#include <vector>

namespace {

/// Lanes and banks: of Intel, NVIDIA, and AMD's waves on either kind of LDS.
constexpr std::pair<int, int> lane_groups[] = {{16, 16}, {32, 16}, {32, 32}, {64, 32}, {64, 64}};

/// The conflicts when each lane moves `width` elements from `place(lane)`, if that is inside the tile.
template <class Tile, class Place> cobble::Index conflicts(int lanes, int banks, int width, Place place) {
  using T = typename Tile::value_type;
  std::vector<T> memory(Tile::bytes / sizeof(T));
  const Tile tile(memory.data());
  cobble::model::Access access{{}, width * static_cast<int>(sizeof(T))};
  for (int lane = 0; lane < lanes; ++lane)
    if (const auto [row, col] = place(lane); row < Tile::rows && col + width <= Tile::cols)
      access.addresses.push_back((&tile(row, col) - memory.data()) * static_cast<int>(sizeof(T)));
  return cobble::model::bank_use(access, banks).conflicts();
}

template <class T, int Cols, int Width> void check_rows_and_columns() {
  using Tile = cobble::Tile<T, 72, Cols, Width>;
  for (const auto& [lanes, banks] : lane_groups)
    for (int row = 0; row < 8; ++row)
      for (int col = 0; col < std::min(Cols, 8 * Width); col += Width) {
        INFO(sizeof(T) << " bytes, " << Cols << " columns, width " << Width << ", " << lanes << " lanes, " << banks
                       << " banks");
        REQUIRE(conflicts<Tile>(lanes, banks, Width, [&](int lane) { return std::pair(row, col + lane * Width); }) ==
                0);
        REQUIRE(conflicts<Tile>(lanes, banks, Width, [&](int lane) { return std::pair(row + lane, col); }) == 0);
      }
}

template <class T, int Width = 1> void check_widths() {
  [&]<int... Cols>(std::integer_sequence<int, Cols...> /*cols*/) {
    (check_rows_and_columns<T, Cols, Width>(), ...);
  }(std::integer_sequence<int, 1, 4, 16, 31, 32, 34, 64, 100, 128, 256>{});
  if constexpr (Width * sizeof(T) < 16) check_widths<T, 2 * Width>();
}

} // namespace

TEST_CASE("no row or column of a tile has bank conflicts, at 16, 32 or 64 lanes", "[team]") {
  check_widths<std::uint8_t>();
  check_widths<std::int16_t>();
  check_widths<float>();
  check_widths<double>();
  check_widths<std::array<double, 2>>();
}

TEST_CASE("a product's slice is written across its eight rows without bank conflicts", "[team]") {
  using Slice = cobble::Tile<float, 8, 128, 4>;
  for (const int lanes : {32, 64})
    CHECK(conflicts<Slice>(lanes, 32, 1, [](int lane) { return std::pair(lane % 8, lane / 8); }) == 0);
}
