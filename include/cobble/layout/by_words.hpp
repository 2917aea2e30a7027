#pragma once

// The transposition of elements narrower than a word, at any alignment. Threads load aligned words, shift them into
// line, and transpose them in registers on their way to scratch. Each column of the tile then slides to where a sector
// of the output starts, so that it is written in whole sectors.

#include <cobble/backend/words.hpp>
#include <cobble/layout/params.hpp>
#include <cobble/model/tuning/streaming.hpp>
#include <cobble/team/fused_axes.hpp>

namespace cobble::detail {

template <class Exec, class T> class TransposeByWords {
  using Word = std::uint32_t;
  static constexpr int in_word = sizeof(Word) / sizeof(T);
  static constexpr int width = 16 / sizeof(T);
  static constexpr int lanes = smaller(Traits<Exec>::lanes, 32); ///< Along a row. The last only lends its word.
  static constexpr int most_cols = (lanes - 1) * in_word;
  static constexpr int loaded_rows = 256;
  static constexpr int own_rows = 32;
  static constexpr int slack = sector_bytes / sizeof(T); ///< The rows that a column may slide by.
  static constexpr int rows = loaded_rows - slack;
  static constexpr int pitch = loaded_rows + width; ///< Of a column in scratch: an odd number of packs.

  /// Which of a tile's rows and columns exist.
  struct Extent {
    int first_row;
    int end_row;
    int cols;
    bool is_inner; ///< Whether all its words lie within the input's span.
  };

public:
  static constexpr int threads = loaded_rows / own_rows * lanes;
  static constexpr int teams_per_unit = 4;
  static constexpr Index scratch = scratch_bytes<T>(lanes * in_word * pitch) + scratch_bytes<Index>(loaded_rows) +
                                   scratch_bytes<Index>(most_cols) + scratch_bytes<Extent>(1);

  static bool takes(const CopyParams<T, T>& params) {
    const auto addresses = reinterpret_cast<std::uintptr_t>(params.from) | reinterpret_cast<std::uintptr_t>(params.to);
    return params.axes.axis[0].stride.y == 1 && params.axes.axis[params.read_axis()].stride.x == 1 &&
           addresses % sizeof(T) == 0;
  }

  explicit TransposeByWords(const CopyParams<T, T>& params)
      : TransposeByWords(params, FusedAxes(params.axes, [](Index /*other*/) { return Index{16} * rows; })) {}

  [[nodiscard]] Index tiles() const {
    return in_band_.divisor() * tiles_down_.divisor() * bands_.divisor() * batch_.size();
  }

  /// Boxes are the better for short columns, which they write whole, and for columns of whole packs.
  [[nodiscard]] bool fills_tiles(const CopyParams<T, T>& params) const {
    const Index percent = down_.size() > loaded_rows && !params.axes.steps_by(width, &Offsets::y, 1) ? 55 : 72;
    return 100 * down_.size() * across_.size() * batch_.size() >= percent * tiles() * rows * most_cols;
  }

  [[nodiscard]] Choice choice(const CopyParams<T, T>& params) const {
    Choice choice = params.choice("cobble::transpose::words", "the elements are narrow and not aligned", rows, cols_);
    choice.traffic_bytes += bytes_in<T>(params.axes.size()) * slack / rows;
    return choice;
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const tile = team.template scratch<T>(lanes * in_word * pitch);
    auto* const row_starts = team.template scratch<Index>(loaded_rows);
    auto* const col_starts = team.template scratch<Index>(most_cols);
    auto* const shared = team.template scratch<Extent>(1);
    locate(team, row_starts, col_starts, shared);
    team.barrier();
    const Extent extent = *shared;
    extent.is_inner ? load<true>(team, row_starts, extent, tile) : load<false>(team, row_starts, extent, tile);
    team.barrier();
    store(team, tile, col_starts, extent);
  }

private:
  TransposeByWords(const CopyParams<T, T>& params, const FusedAxes& axes)
      : from_(params.from), to_(params.to), span_(params.axes.span().x),
        last_inner_corner_(span_ - axes.down.span().x - lanes * in_word), down_(axes.down), across_(axes.across),
        batch_(axes.batch), cols_(even_part(across_.size(), most_cols)),
        in_band_(even_part(ceil_div(across_.size(), cols_), 16)), tiles_down_(ceil_div(down_.size() + slack, rows)),
        bands_(ceil_div(across_.size(), cols_ * in_band_.divisor())) {}

  /// Lists where the rows start in the input, in bytes from the word of its first element, and where the columns do in
  /// the output.
  KOKKOS_FORCEINLINE_FUNCTION void locate(const Team<Exec>& team, Index* row_starts, Index* col_starts,
                                          Extent* extent) const {
    const auto [strip, in_band] = in_band_(team.index());
    const auto [rest, down] = tiles_down_(strip);
    const auto [matrix, band] = bands_(rest);
    const Index top = down * rows - slack;
    const Index left = (band * in_band_.divisor() + in_band) * cols_;
    const auto cols = static_cast<int>(clamped<Index>(across_.size() - left, 0, cols_));
    const Offsets corner = batch_(matrix) + Offsets{left, top};
    COBBLE_KEEP_ROLLED
    for (int row = team.rank(); row < loaded_rows; row += threads)
      row_starts[row] = skew() + bytes_of<T> * (corner.x + down_(clamped<Index>(top + row, 0, down_.size() - 1)).x);
    if (team.rank() < cols) col_starts[team.rank()] = corner.y + across_(left + team.rank()).y;
    if (team.rank() == 0)
      *extent = {top < 0 ? slack : 0, static_cast<int>(smaller<Index>(down_.size() - top, loaded_rows)), cols,
                 corner.x >= in_word && corner.x <= last_inner_corner_};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int skew() const {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(from_) % sizeof(Word));
  }

  template <bool IsInner>
  KOKKOS_FORCEINLINE_FUNCTION void load(const Team<Exec>& team, const Index* row_starts, Extent extent, T* tile) const {
    const auto lane = static_cast<int>(static_cast<unsigned>(team.rank()) % lanes);
    const auto first = static_cast<int>(static_cast<unsigned>(team.rank()) / lanes * own_rows);
    // Lanes past the last column load its word again.
    const int place = smaller(lane, (extent.cols + 2 * in_word - 2) / in_word - 1) * int{sizeof(Word)} - skew();
    const auto* const mine = reinterpret_cast<const std::byte*>(from_) + place;
    Word words[own_rows];
    COBBLE_UNROLL
    for (int i = 0; i < own_rows; ++i) {
      const Index start = row_starts[first + i] & -Index{sizeof(Word)};
      const Index at = (start + place) / bytes_of<T>;
      words[i] = IsInner || (at >= 0 && at + in_word <= span_)
                     ? with_bits_of<Word>(load_pack<in_word>(reinterpret_cast<const T*>(mine + start)))
                     : word_at_end(at);
    }
    const int neighbour = smaller(team.lane() + 1, Team<Exec>::lanes - 1);
    COBBLE_UNROLL
    for (int top = 0; top < own_rows; top += width) {
      Pack<Word, 4> columns[in_word];
      COBBLE_UNROLL
      for (int n = 0; n < 4; ++n) {
        Pack<Word, in_word> square;
        COBBLE_UNROLL
        for (int j = 0, i = top + n * in_word; j < in_word; ++j, ++i)
          square[j] =
              funnel_shift(words[i], team.shuffle(words[i], neighbour), static_cast<unsigned>(row_starts[first + i]));
        square = transposed_words(square);
        COBBLE_UNROLL
        for (int j = 0; j < in_word; ++j) columns[j][n] = square[j];
      }
      // Neighbouring lanes store to neighbouring columns of scratch.
      COBBLE_UNROLL
      for (int j = 0; j < in_word; ++j)
        store_pack(with_bits_of<Pack<T, width>>(columns[j]), tile + (j * lanes + lane) * pitch + first + top);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word word_at_end(Index at) const {
    using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>;
    Word word = 0;
    COBBLE_KEEP_ROLLED
    for (int j = in_word - 1; j >= 0; --j)
      word = word << 8 * sizeof(T) | with_bits_of<Bits>(from_[clamped<Index>(at + j, 0, span_ - 1)]);
    return word;
  }

  /// A thread takes a pack of a column and, at the output's ends, an element that no whole pack has.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Team<Exec>& team, const T* tile, const Index* col_starts,
                                         Extent extent) const {
    constexpr unsigned sharers = loaded_rows / width;
    constexpr int together = threads / sharers;
    const auto place = static_cast<int>(static_cast<unsigned>(team.rank()) % sharers);
    const auto first = static_cast<int>(static_cast<unsigned>(team.rank()) / sharers);
    const T* column = tile + (first % in_word * lanes + first / in_word) * pitch;
    const bool has_ends = extent.first_row > 0 || extent.end_row < loaded_rows;
    COBBLE_UNROLL_BY(2)
    for (int col = first; col < extent.cols; col += together, column += together / in_word * pitch) {
      const Index start = col_starts[col];
      const auto slide = static_cast<int>(
          -(reinterpret_cast<std::uintptr_t>(to_) / sizeof(T) + static_cast<std::size_t>(start)) % slack);
      const int low = larger(slide, extent.first_row);
      const int high = smaller(slide + rows, extent.end_row);
      if (const int row = slide + place * width; row >= low && row + width <= high)
        store_pack(load_unaligned_pack<width>(column + row), to_ + (start + row));
      if (!has_ends) continue;
      const int head_end = smaller(low + ((slide - low) & (width - 1)), high);
      const int tail = larger(high - ((high - slide) & (width - 1)), head_end);
      if (low + place < head_end) to_[start + low + place] = column[low + place];
      if (tail + place < high) to_[start + tail + place] = column[tail + place];
    }
  }

  const T* from_;
  T* to_;
  Index span_;
  Index last_inner_corner_;
  Walk down_;
  Walk across_;
  Walk batch_;
  Index cols_;
  FastDivmod in_band_; ///< Tiles go across a band and then down it, since neighbours either way share input sectors.
  FastDivmod tiles_down_;
  FastDivmod bands_;
};

/// For views whose fastest axes differ. False if the kernel does not take them, or its tiles would be too empty.
template <class Exec, class From, class To>
bool try_transpose_by_words([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                            [[maybe_unused]] const CopyParams<From, To>& params) {
  if constexpr (GpuSpace<Exec> && std::same_as<From, To> && Number<To> && sizeof(To) <= 2) {
    using Kernel = TransposeByWords<Exec, To>;
    if (!Kernel::takes(params)) return false;
    const Kernel kernel(params);
    if (!kernel.fills_tiles(params)) return false;
    run(call, exec, kernel.choice(params), {.teams = kernel.tiles(), .scratch = Kernel::scratch}, kernel);
    return true;
  } else {
    return false;
  }
}

} // namespace cobble::detail
