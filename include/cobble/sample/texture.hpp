#pragma once

#include <cobble/layout.hpp>
#include <cobble/sample/sampler.hpp>

#include <memory>

namespace cobble {

/// Fields keep this order.
struct TextureOptions {
  Path path = Path::automatic;             ///< The portable path samples by plain loads.
  Filter filter = Filter::nearest;         ///< How a value between cells is made.
  Boundaries boundary = Boundary::nearest; ///< What lies beyond each edge.
  double fill = 0;                         ///< The value beyond a `constant` boundary.
  Report* report = nullptr;                ///< If given, it gets what was done.
};

/// A copy of an image of rank 1 to 3 that kernels sample as T. Copies of a Texture share it.
template <ExecutionSpace Exec, std::floating_point T, int Rank> class Texture {
  static_assert(Rank >= 1 && Rank <= 3, "cobble::Texture: the image must have rank 1 to 3");
  using Hardware = detail::HardwareTexture<Exec>;
  using Memory = typename Exec::memory_space;

public:
  using value_type = T; ///< That of a sample.

  /// Copies the image.
  template <View Image> Texture(const Exec& exec, const Image& image, const TextureOptions& options = {}) {
    const detail::Call call("Texture", options);
    const auto from = checked(image);
    if (from.size() == 0) detail::fail(call.name, detail::named(image), " is empty");
    detail::refuse_capture(exec, call.name);
    std::copy_n(from.extent, Rank, shape_.extent);
    describe(from.stride[0] < from.stride[Rank - 1], options);

    const Index(&extent)[3] = sampler_.cells_.extent;
    why_software_ = objection(exec, options.path);
    if (why_software_ != nullptr) {
      cells_ = detail::with_room(exec, [&] { return detail::allocate<T, Memory>(exec, "Texture", from.size()); });
      sampler_.cells_ = detail::dense_field<const T>(cells_.data(), extent);
    } else if constexpr (Hardware::exists) {
      hardware_ = detail::with_room(exec, [&] { return std::make_shared<const Hardware>(exec, Rank, extent); });
      sampler_.handle_ = hardware_->handle();
    }
    update(exec, image);
    call.publish_no_kernel(reason());
  }

  /// Copies an image of the same extents in place of the last, without waiting.
  template <View Image> void update(const Exec& exec, const Image& image) {
    const detail::CallScope scope("Texture");
    checked(image);
    if (!std::equal(shape_.extent, shape_.extent + Rank, detail::as_input(image).extent))
      detail::fail("Texture", detail::named(image), " must be ", detail::extents_text(shape_),
                   ", as the first image was");
    if (why_software_ != nullptr) return copy_densely(exec, image, cells_.data());
    if constexpr (Hardware::exists && std::same_as<T, float>) {
      const Workspace<T, Exec> dense(exec, shape_.size());
      copy_densely(exec, image, dense.data());
      hardware_->upload(exec, dense.data());
    }
  }

  /// What a kernel keeps and calls. It lasts as long as the texture.
  [[nodiscard]] Sampler<Exec, T, Rank> sampler() const { return sampler_; }
  /// That of the image.
  [[nodiscard]] Index extent(int axis) const { return shape_.extent[axis]; }
  /// Whether texture units sample it.
  [[nodiscard]] bool uses_hardware() const { return why_software_ == nullptr; }

  /// Says that the texture units hold the image, or why they do not.
  [[nodiscard]] const char* reason() const {
    return uses_hardware() ? "the texture units hold the image" : why_software_;
  }

private:
  template <View Image> static auto checked(const Image& image) {
    static_assert(detail::rank_of<Image> == Rank, "cobble::Texture: the image must have the texture's rank");
    static_assert(detail::Real<detail::Element<Image>>, "cobble::Texture: the image must hold real numbers");
    detail::check_input<Exec>("Texture", image);
    return detail::as_input(image);
  }

  void describe(bool reversed, const TextureOptions& options) {
    options.boundary.check("Texture", Rank);
    constexpr Index exact_in_float = 1 << 24;
    sampler_.cells_ = {nullptr, {1, 1, 1}};
    for (int axis = 0; axis < Rank; ++axis) {
      const Sides sides = options.boundary[axis];
      for (const Boundary mode : {sides.low, sides.high})
        if (mode == Boundary::valid || mode == Boundary::fixed)
          detail::fail("Texture", "the boundary of axis ", axis,
                       " cannot be valid or fixed: a sample may lie anywhere");
      const int place = reversed ? 2 - axis : 3 - Rank + axis;
      sampler_.sides_[place] = sides;
      sampler_.cells_.extent[place] = extent(axis);
      sampler_.last_inside_[place] = static_cast<float>(std::min(extent(axis) - 1, exact_in_float));
    }
    sampler_.reversed_ = reversed;
    sampler_.filter_ = options.filter;
    sampler_.fill_ = static_cast<T>(options.fill);
  }

  [[nodiscard]] const char* objection([[maybe_unused]] const Exec& exec, Path path) const {
    if (path == Path::portable) return "plain loads, as the portable path was asked for";
    if constexpr (!Hardware::exists) {
      return "plain loads, as this back end has no texture units";
    } else {
      return std::same_as<T, float> ? Hardware::objection(exec, Rank, sampler_.cells_.extent)
                                    : "the texture units hold only floats";
    }
  }

  template <View Image> void copy_densely(const Exec& exec, const Image& image, T* cells) const {
    Kokkos::LayoutStride layout;
    std::size_t stride = 1;
    for (int i = 0; i < Rank; ++i) {
      const int axis = sampler_.reversed_ ? i : Rank - 1 - i;
      layout.dimension[axis] = static_cast<std::size_t>(extent(axis));
      layout.stride[axis] = std::exchange(stride, stride * layout.dimension[axis]);
    }
    using Data = std::conditional_t<Rank == 1, T*, std::conditional_t<Rank == 2, T**, T***>>;
    cobble::copy(exec, image, Kokkos::View<Data, Kokkos::LayoutStride, Memory>(cells, layout));
  }

  detail::Strided<T, Rank> shape_;
  Sampler<Exec, T, Rank> sampler_;
  const char* why_software_ = nullptr;
  Kokkos::View<T*, Memory> cells_;
  std::shared_ptr<const Hardware> hardware_;
};

/// A texture holds floats, or doubles for an image that needs them.
template <ExecutionSpace Exec, View Image>
Texture(const Exec&, const Image&, const TextureOptions& = {})
    -> Texture<Exec, detail::HoldingReal<detail::Element<Image>>, detail::rank_of<Image>>;

} // namespace cobble
