#pragma once

#include <cobble/stencil/cell_field.hpp>
#include <cobble/view/tuple.hpp>

#include <concepts>
#include <optional>

namespace cobble {

/// What lies beyond a constant boundary of cells of type T: such a cell, or a number that is converted to one.
template <class T> class Fill {
public:
  Fill() = default;
  /// From a cell.
  Fill(const T& cell) : cell_(cell) {}

  /// From a number.
  template <class Value>
    requires(!std::same_as<Value, T> && (detail::Number<Value> || std::convertible_to<Value, double>))
  Fill(const Value& number) : cell_(cell_for(number)) {}

  /// Empty if the number makes no cell.
  [[nodiscard]] const std::optional<T>& cell() const { return cell_; }

private:
  template <class Value> static std::optional<T> cell_for(const Value& number) {
    if constexpr (!detail::Number<Value>) {
      return cell_for(static_cast<double>(number));
    } else if constexpr (detail::components_of<T> > 0) {
      const auto component = Fill<typename T::value_type>(number).cell();
      T cell{};
      for (int i = 0; i < detail::components_of<T> && component; ++i) cell[i] = *component;
      return component ? std::optional(cell) : std::nullopt;
    } else if constexpr (detail::ConvertsTo<Value, T> && !std::is_aggregate_v<T>) { // That would set one member alone.
      return detail::convert<T>(number);
    } else {
      return number == Value{} ? std::optional(T{}) : std::nullopt;
    }
  }

  std::optional<T> cell_ = T{};
};

/// The same for several inputs: one value for all, or a list with one for each.
template <class... Cells> struct Fills {
  Fills() : Fills(0) {}
  /// One value for all.
  template <class Value> Fills(const Value& all) : cells{{cell_for<Cells>(all)}...} {}
  /// One for each.
  Fills(const Fill<Cells>&... each)
    requires(sizeof...(Cells) > 1)
      : cells{{each.cell()}...} {}

  detail::Tuple<std::optional<Cells>...> cells; ///< Empty where the value makes no cell.

private:
  template <class Cell, class Value> static std::optional<Cell> cell_for([[maybe_unused]] const Value& value) {
    if constexpr (std::convertible_to<Value, Fill<Cell>>) return Fill<Cell>(value).cell();
    return std::nullopt;
  }
};

} // namespace cobble
