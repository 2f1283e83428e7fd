// Compiled plans. They need neither their plan nor their context any more, copies share them, and any number
// of threads may run one at once.
//
// An array must cover its box in the plan; the rest, such as ghost cells, is neither read nor written. The
// first run with a new set of strides generates code for it. An input and an output whose parts on the plan's
// boxes start at one address run in place, and any other overlap with an output is an error.
#pragma once

#include <complex>
#include <fftx/array.hpp>
#include <fftx/plan.hpp>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fftx {

// The work and memory of a run on dense arrays.
using counts_t = fftx_counts;

// A cudaStream_t of the device's primary context. Null is the default stream.
using stream_t = void*;

namespace detail {

template <class Array>
using if_array = std::enable_if_t<array_traits<Array>::is_array, int>;

inline std::size_t address(stream_t stream) { return reinterpret_cast<std::uintptr_t>(stream); }

}  // namespace detail

// An input of a graph: an array or a number, with or without a name. It is a copy of the array, so memory
// that the array owns lives as long as it does.
class input_t {
public:
    template <class Array, detail::if_array<Array> = 0>
    input_t(const Array& array) : array_(detail::to_c(array)), memory_(memory_of(array)) {}

    input_t(double value) : array_(fftx_scalar(nullptr, FFTX_DOUBLE)), value_(value) {}
    input_t(std::complex<double> value) : array_(fftx_scalar(nullptr, FFTX_COMPLEX_DOUBLE)), value_(value) {}

    template <class Value>
    input_t(detail::text name, const Value& value) : input_t(value) {
        name_ = name.view();
    }

    fftx_array plain() const {
        fftx_array array = array_;
        if (name_) array.name = name_->c_str();
        if (array.domain.rank == 0) array.data = const_cast<std::complex<double>*>(&value_);
        return array;
    }

private:
    template <int D, class T>
    static std::shared_ptr<void> memory_of(const array_t<D, T>& array) {
        return array.memory_;
    }

    template <int D, class Real>
    static std::shared_ptr<void> memory_of(const split_array_t<D, Real>&) {
        return nullptr;
    }

    fftx_array array_;
    std::shared_ptr<void> memory_;
    std::optional<std::string> name_;
    std::complex<double> value_;
};

// An output of a graph: an array, with or without a name.
class output_t : public input_t {
public:
    template <class Array, detail::if_array<Array> = 0>
    output_t(const Array& array) : input_t(writable(array)) {}

    template <class Array, detail::if_array<Array> = 0>
    output_t(detail::text name, const Array& array) : input_t(name, writable(array)) {}

private:
    template <class Array>
    static const Array& writable(const Array& array) {
        static_assert(detail::array_traits<Array>::is_writable,
                      "fftx: an output array cannot have const elements");
        return array;
    }
};

// A graph that is ready to run.
class compiled_graph_t : public detail::with_ports<bridge::Compiled> {
public:
    using with_ports::with_ports;

    // Runs on arrays in the host's memory: step({{"rho", rho}, {"dt", 0.5}}, {{"phi", phi}}). Those without a
    // name are in the graph's order. The lists may also be vectors of input_t and output_t.
    template <class Inputs = std::initializer_list<input_t>, class Outputs = std::initializer_list<output_t>>
    void operator()(const Inputs& inputs, const Outputs& outputs) const {
        run_lists(inputs, outputs, false, nullptr);
    }

    // Queues a run on arrays in the GPU's memory, and returns without waiting for it.
    template <class Inputs = std::initializer_list<input_t>, class Outputs = std::initializer_list<output_t>>
    void run_on_device(const Inputs& inputs, const Outputs& outputs, stream_t stream = nullptr) const {
        run_lists(inputs, outputs, true, stream);
    }

    // Compiles `graph` with the same context. If it differs from this one's graph only by tables, or by
    // symbols or kernels that have the same symmetries, no code is generated.
    compiled_graph_t recompile(const graph_t& graph) const {
        return compiled_graph_t(detail::call(&bridge::Compiled::recompile, bridged(), graph.bridged()));
    }

    // What runs it, in a few words.
    std::string backend() const { return detail::to_string(bridged().backend()); }

    counts_t counts() const { return bridged().counts(); }

protected:
    // `arrays` holds the inputs, and then the outputs.
    void run(const fftx_array* arrays, std::size_t inputs, std::size_t outputs, bool on_device,
             stream_t stream) const {
        using list = rust::Slice<const fftx_array>;
        detail::call(&bridge::Compiled::run, bridged(), list(arrays, inputs), list(arrays + inputs, outputs),
                     on_device, detail::address(stream));
    }

private:
    template <class Inputs, class Outputs>
    void run_lists(const Inputs& inputs, const Outputs& outputs, bool on_device, stream_t stream) const {
        static_assert(std::is_same_v<typename Inputs::value_type, input_t> &&
                          std::is_same_v<typename Outputs::value_type, output_t>,
                      "fftx: a graph runs on a list of input_t and a list of output_t");
        std::vector<fftx_array> arrays;
        arrays.reserve(inputs.size() + outputs.size());
        for (const input_t& input : inputs) arrays.push_back(input.plain());
        for (const output_t& output : outputs) arrays.push_back(output.plain());
        run(arrays.data(), inputs.size(), outputs.size(), on_device, stream);
    }
};

// A plan that is ready to run, on an array_t or a split_array_t at either end.
template <int D, class In, class Out>
class compiled_t : public detail::typed<compiled_graph_t, D, In, Out> {
public:
    using detail::typed<compiled_graph_t, D, In, Out>::typed;

    // Runs on arrays in the host's memory.
    template <class Input, class Output>
    void operator()(const Input& input, const Output& output) const {
        run_pair(input, output, false, nullptr);
    }

    // Runs on each of `count` inputs and the output at the same position, in turn.
    template <class Input, class Output>
    void operator()(const Input* inputs, const Output* outputs, int count) const {
        if (count < 0)
            throw error("the number of arrays is " + std::to_string(count) + ", but must not be negative");
        if (count > 0 && !inputs) throw error("the list of inputs is a null pointer");
        if (count > 0 && !outputs) throw error("the list of outputs is a null pointer");
        for (int at = 0; at < count; at++) (*this)(inputs[at], outputs[at]);
    }

    // Queues a run on arrays in the GPU's memory, and returns without waiting for it.
    template <class Input, class Output>
    void run_on_device(const Input& input, const Output& output, stream_t stream = nullptr) const {
        run_pair(input, output, true, stream);
    }

    compiled_t recompile(const plan_t<D, In, Out>& plan) const {
        return compiled_t(compiled_graph_t::recompile(plan));
    }

private:
    template <class Input, class Output>
    void run_pair(const Input& input, const Output& output, bool on_device, stream_t stream) const {
        const fftx_array arrays[] = {detail::checked<Input, D, In, false>(input),
                                     detail::checked<Output, D, Out, true>(output)};
        this->run(arrays, 1, 1, on_device, stream);
    }
};

// Generates code for `graph`, and prepares its symbols.
inline compiled_graph_t compile(const context_t& context, const graph_t& graph) {
    return compiled_graph_t(detail::call(bridge::compile, context.bridged(), graph.bridged()));
}

template <int D, class In, class Out>
compiled_t<D, In, Out> compile(const context_t& context, const plan_t<D, In, Out>& plan) {
    return compiled_t<D, In, Out>(compile(context, static_cast<const graph_t&>(plan)));
}

}  // namespace fftx
