#pragma once

// One pass of a stencil on a rank's block. The interior is stepped where it lies while the halos travel. Each shell
// around it is then stepped from a copy of the cells that it reads, own and received.

#include <cobble/mpi/halo/messages.hpp>
#include <cobble/mpi/halo/regions.hpp>

namespace cobble::mpi::detail {

template <class Exec, class Params> class HaloExchange {
  using Ins = typename Params::InFields;
  static constexpr unsigned changing = Params::repeats ? ~0U >> (32 - Params::outputs) : 0;
  static constexpr const char* label = "cobble::mpi::halo";

public:
  /// For passes of up to `depth` steps.
  HaloExchange(const Ranks& ranks, const Decomposition& decomposition, const Exec& exec, const Params& block, int depth)
      : ranks_(ranks), exec_(exec),
        regions_(decomposition, Params::order(), item<0>(block.in).extent, Index{depth} * Params::radius),
        comm_(private_duplicate(ranks)), sent_fields_(depth > 1 ? ~0U : Params::windowed),
        shell_memory_(exec, shell_offset(regions_.shells.size())),
        message_memory_(exec, 2 * message_offset(regions_.neighbours.size())) {
    // The functor may be shown the parts that a centre input never receives.
    if (!regions_.shells.empty() && (~sent_fields_ << (32 - Params::inputs)) != 0)
      Traits<Exec>::Runtime::zero(exec, shell_memory_.data(),
                                  static_cast<std::size_t>(shell_offset(regions_.shells.size())));
  }

  /// Calls `step(params, part)` for the interior, which is part 0, and for each shell.
  template <class Step> void pass(const Params& params, Step step) {
    const unsigned stale = params.first_step == 0 ? ~0U : changing;
    const unsigned sent = sent_fields_ & stale;
    const std::vector<Neighbour>& neighbours = regions_.neighbours;
    for (std::size_t n = 0; n < neighbours.size(); ++n)
      copy_fields(exec_, label, neighbours[n].sent.of(params.in, regions_.block),
                  neighbours[n].sent.template dense<Ins>(outbox(n), sent), sent);
    if (!neighbours.empty()) fence(exec_, label);
    ranks_.agree();
    Messages messages(comm_);
    for (std::size_t n = 0; n < neighbours.size(); ++n)
      messages.exchange(neighbours[n].rank, outbox(n), neighbours[n].direction, inbox(n),
                        Neighbour::directions - 1 - neighbours[n].direction,
                        dense_bytes<Ins>(neighbours[n].sent.size(), sent));

    fill_shells(params.in, regions_.block, stale); // First, since an output may be an input.
    step(part_of(params, regions_.interior, params.in, regions_.block), 0);
    messages.await();

    for (std::size_t n = 0; n < neighbours.size(); ++n)
      fill_shells(read_only_fields(neighbours[n].received.template dense<Ins>(inbox(n), sent)), neighbours[n].received,
                  sent);
    for (std::size_t n = 0; n < regions_.shells.size(); ++n)
      step(part_of(params, regions_.shells[n].made, read_only_fields(shell_fields(n)), regions_.shells[n].read), n + 1);
  }

  [[nodiscard]] std::size_t parts() const { return regions_.shells.size() + 1; }

private:
  [[nodiscard]] Index shell_offset(std::size_t number) const {
    Index bytes = 0;
    for (std::size_t n = 0; n < number; ++n) bytes += dense_bytes<Ins>(regions_.shells[n].read.size());
    return bytes;
  }

  [[nodiscard]] Index message_offset(std::size_t number) const {
    Index bytes = 0;
    for (std::size_t n = 0; n < number; ++n) {
      const Index own = dense_bytes<Ins>(regions_.neighbours[n].sent.size(), sent_fields_);
      if (own > std::numeric_limits<int>::max())
        fail("mpi::stencil", "a halo of ", own, " bytes is more than one message can carry");
      bytes += own;
    }
    return bytes;
  }

  [[nodiscard]] std::byte* outbox(std::size_t n) const { return message_memory_.data() + message_offset(n); }
  [[nodiscard]] std::byte* inbox(std::size_t n) const { return outbox(n) + message_offset(regions_.neighbours.size()); }

  [[nodiscard]] auto shell_fields(std::size_t n) const {
    return regions_.shells[n].read.template dense<Ins>(shell_memory_.data() + shell_offset(n));
  }

  /// Gives each shell what it reads of fields that hold the cells of `held`.
  void fill_shells(const Ins& fields, const Box& held, unsigned chosen) const {
    for (std::size_t n = 0; n < regions_.shells.size(); ++n) {
      const Box& read = regions_.shells[n].read;
      const Box shared = read.within(held);
      if (shared.size() > 0)
        copy_fields(exec_, label, shared.of(fields, held), shared.of(shell_fields(n), read), chosen);
    }
  }

  /// The pass that makes the cells of `made` from inputs that hold those of `held`.
  static Params part_of(Params params, const Box& made, const Ins& inputs, const Box& held) {
    Box written;
    for (int i = 0; i < 3; ++i) written.along[i] = {params.dropped[i], params.dropped[i] + params.extent(i)};
    const Box wanted = written.within(made);
    params.in = inputs;
    params.out = wanted.of(params.out, written);
    for (int i = 0; i < 3; ++i) {
      const auto block = params.axes[i];
      const Span span = held.along[i];
      params.dropped[i] = wanted.along[i].first - span.first;
      if (span == Span{0, block.extent}) continue;
      // What is kept at a cut is too far away to reach the cells that are made.
      params.axes[i] = {span.count(),
                        {span.first == 0 ? block.sides.low : Boundary::fixed,
                         span.end == block.extent ? block.sides.high : Boundary::fixed}};
      params.axes[i].origin = block.origin + span.first;
      params.axes[i].whole_extent = block.whole_extent;
    }
    return params;
  }

  const Ranks& ranks_;
  const Exec& exec_;
  HaloRegions regions_;
  MPI_Comm comm_;
  unsigned sent_fields_;
  Workspace<std::byte, Exec> shell_memory_;
  MessageMemory<Exec> message_memory_;
};

} // namespace cobble::mpi::detail
