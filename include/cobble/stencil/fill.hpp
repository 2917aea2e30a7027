#pragma once

#include <cobble/view/convert.hpp>

#include <concepts>
#include <optional>

namespace cobble {

/// What lies beyond a constant boundary of cells of type T: such a cell, or a number that is converted to one.
template <class T> class Fill {
public:
  Fill() = default;
  Fill(const T& cell) : cell_(cell) {}

  template <class Value>
    requires(!std::same_as<Value, T> && (detail::Number<Value> || std::convertible_to<Value, double>))
  Fill(const Value& number) : cell_(cell_for(number)) {}

  /// Empty if the number makes no cell.
  [[nodiscard]] const std::optional<T>& cell() const { return cell_; }

private:
  template <class Value> static std::optional<T> cell_for(const Value& number) {
    if constexpr (!detail::Number<Value>) {
      return cell_for(static_cast<double>(number));
    } else if constexpr (detail::ConvertsTo<Value, T> && !std::is_aggregate_v<T>) { // That would set one member alone.
      return detail::convert<T>(number);
    } else {
      return number == Value{} ? std::optional(T{}) : std::nullopt;
    }
  }

  std::optional<T> cell_ = T{};
};

} // namespace cobble
