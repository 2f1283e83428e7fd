// The inputs and outputs of plans, compiled or not.
#pragma once

#include <fftx/forward.hpp>
#include <vector>

namespace fftx {

// The name, element_type and domain of an input or an output.
using port_t = fftx_port;

namespace detail {

// What a graph and a compiled graph have in common.
template <class Bridged>
class with_ports {
public:
    with_ports() = default;
    explicit with_ports(rust::Box<Bridged> made) : handle_(std::move(made)) {}

    // In the order in which they were added. Run-time scalars are among the inputs.
    std::vector<port_t> inputs() const { return ports(FFTX_INPUT); }
    std::vector<port_t> outputs() const { return ports(FFTX_OUTPUT); }

    // False if it was made by default, or moved from.
    explicit operator bool() const noexcept { return static_cast<bool>(handle_); }

    const Bridged& bridged() const { return *handle_; }

private:
    std::vector<port_t> ports(int side) const {
        std::vector<port_t> all;
        for (int index = 0, count = call(&Bridged::port_count, bridged(), side); index < count; index++)
            all.push_back(call(&Bridged::port, bridged(), side, index));
        return all;
    }

    handle<Bridged> handle_;
};

// A Graph that takes In values on one D-dimensional box to Out values on another.
template <class Graph, int D, class In, class Out>
class typed : public Graph {
    static_assert(1 <= D && D <= FFTX_MAX_RANK, "fftx: plans have 1 to 4 axes");
    static_assert(is_single<In> == is_single<Out>, "fftx: a plan's input and output have one precision");

public:
    static constexpr int rank = D;
    using input_type = In;
    using output_type = Out;

    typed() = default;

    // Throws unless `graph` has one input and one output, with this rank and these types.
    explicit typed(Graph graph) : Graph(std::move(graph)) {
        using Bridged = std::decay_t<decltype(this->bridged())>;
        call(&Bridged::check, this->bridged(), D, type_of<In>(), type_of<Out>());
    }

    box_t<D> input_box() const { return box_from_c<D>(this->inputs()[0].domain); }
    box_t<D> output_box() const { return box_from_c<D>(this->outputs()[0].domain); }
};

}  // namespace detail
}  // namespace fftx
