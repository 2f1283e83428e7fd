// The functions that build plans. Ranks and element types are checked by the compiler, and boxes by the
// library.
//
// A plan on float or std::complex<float> computes in single precision. Its symbols are still prepared in
// double.
#pragma once

#include <array>
#include <fftx/callback.hpp>
#include <fftx/context.hpp>
#include <fftx/ports.hpp>
#include <string>

namespace fftx {

// The transform along one axis. None is scaled, and the cosine and sine transforms are those of FFTW.
enum kind_t : int {
    DFT = FFTX_DFT,    // The exponent's sign is -1.
    IDFT = FFTX_IDFT,  // The exponent's sign is +1.
    DCT1 = FFTX_DCT1,
    DCT2 = FFTX_DCT2,
    DCT3 = FFTX_DCT3,
    DCT4 = FFTX_DCT4,
    DST1 = FFTX_DST1,
    DST2 = FFTX_DST2,
    DST3 = FFTX_DST3,
    DST4 = FFTX_DST4,
    HARTLEY = FFTX_HARTLEY,
    WALSH = FFTX_WALSH,
    MDCT = FFTX_MDCT,
    IMDCT = FFTX_IMDCT,
    IDENTITY = FFTX_IDENTITY,  // A batch axis.
};

// The kind that undoes `kind`, up to the factor round_trip.
inline kind_t inverse_kind(int kind) { return static_cast<kind_t>(detail::call(bridge::inverse_kind, kind)); }

// What `kind` and its inverse multiply by, on an axis of this many points.
inline double round_trip(int kind, std::int64_t points) {
    return detail::call(bridge::round_trip, kind, points);
}

// How a kernel behaves when the offset on one axis changes sign.
enum class parity_t { none = FFTX_NO_PARITY, even = FFTX_EVEN, odd = FFTX_ODD };

template <int D>
using parities_t = std::array<parity_t, static_cast<std::size_t>(D)>;

// The frequencies that a transform of real values needs: `transform` with `axis` cut to n/2 + 1 points.
template <int D>
box_t<D> half_spectrum(const box_t<D>& transform, int axis = D - 1) {
    return detail::box_from_c<D>(detail::call(bridge::half_spectrum, detail::to_c(transform), axis));
}

// The box that holds every stride-th point of `part`, from the same corner.
template <int D>
box_t<D> strided(const box_t<D>& part, const point_t<D>& stride) {
    using namespace detail;
    return box_from_c<D>(call(bridge::strided, to_c(part), slice(per_axis<std::int64_t, D>(stride))));
}

// A specification with any number of inputs and outputs. It never changes, and copies share it.
class graph_t : public detail::with_ports<bridge::Plan> {
public:
    using with_ports::with_ports;

    // The same graph on float and std::complex<float> arrays.
    graph_t single() const { return graph_t(bridged().single()); }
};

// A specification that takes In values on one D-dimensional box to Out values on another.
template <int D, class In, class Out>
class plan_t : public detail::typed<graph_t, D, In, Out> {
    template <class T>
    using narrow = std::conditional_t<detail::is_complex<T>, std::complex<float>, float>;

public:
    using detail::typed<graph_t, D, In, Out>::typed;

    auto single() const { return plan_t<D, narrow<In>, narrow<Out>>(graph_t::single()); }
};

namespace detail {

template <int D, class In, class Out, class... Arguments>
plan_t<D, In, Out> make_plan(Arguments&&... arguments) {
    return plan_t<D, In, Out>(graph_t(call(std::forward<Arguments>(arguments)...)));
}

}  // namespace detail

// Embeds `input` in `transform` with zeros, transforms each axis by its kind_t, and extracts `output`.
//
// A real output is the real part of the complex one. But if `input` is a half_spectrum of `transform`, the
// other half is taken to be its conjugate mirror image.
template <int D, class In, class Out>
plan_t<D, In, Out> plan_dft(const point_t<D>& kinds, const box_t<D>& input, const box_t<D>& output,
                            const box_t<D>& transform) {
    using namespace detail;
    return make_plan<D, In, Out>(bridge::plan_dft, type_of<In>(), type_of<Out>(),
                                 slice(per_axis<int, D>(kinds)), to_c(input), to_c(output), to_c(transform));
}

// Multiplies the value at each point k of `domain` by symbol(k) / divisor.
//
// `symbol` is a function of a point_t<D>, or an array that covers `domain`. It may be real where T is
// complex. It is sampled at once, in row-major order on this thread, and not kept.
template <int D, class T, class Symbol>
plan_t<D, T, T> kernel(Symbol&& symbol, const box_t<D>& domain, double divisor = 1) {
    using namespace detail;
    static_assert(is_complex<T> || !has_complex_values<D, Symbol>(),
                  "fftx: a complex symbol cannot multiply real values");
    return with_source<D>(symbol, [&](const fftx_source& source) {
        return make_plan<D, T, T>(bridge::plan_kernel, type_of<T>(), source, to_c(domain), divisor);
    });
}

// Copies `input` into the larger box `output`, and fills the rest with zeros.
template <int D, class T>
plan_t<D, T, T> ZeroEmbedBox(const box_t<D>& input, const box_t<D>& output) {
    using namespace detail;
    return make_plan<D, T, T>(bridge::plan_zero_embed, type_of<T>(), to_c(input), to_c(output));
}

// Keeps every stride-th point of `part`, which lies in `input`. The plan writes strided(part, stride).
template <int D, class T>
plan_t<D, T, T> ExtractBox(const box_t<D>& input, const box_t<D>& part,
                           const point_t<D>& stride = point_t<D>::Unit()) {
    using namespace detail;
    return make_plan<D, T, T>(bridge::plan_extract, type_of<T>(), to_c(input), to_c(part),
                              slice(per_axis<std::int64_t, D>(stride)));
}

// Samples the periodic, band-limited function through the values on `input` at as many points as `output`
// has. On an axis of n inputs and m outputs, output i lies at the input position i * n / m + shift.
template <int D, class T>
plan_t<D, T, T> resample(const box_t<D>& input, const box_t<D>& output,
                         const std::array<double, static_cast<std::size_t>(D)>& shift = {}) {
    using namespace detail;
    return make_plan<D, T, T>(bridge::plan_resample, type_of<T>(), to_c(input), to_c(output), slice(shift));
}

// y(i) = sum of K(i - j) * x(j), for i in `output` and j in `input`, with no wrap-around.
//
// `stencil` is K, as a function of the offset or as an array of T that covers the offsets. On an axis with a
// parity, only offsets from 0 on are needed.
template <int D, class T, class Stencil>
plan_t<D, T, T> convolve(Stencil&& stencil, const box_t<D>& input, const box_t<D>& output,
                         const parities_t<D>& parities = {}) {
    using namespace detail;
    constexpr bool can_widen = is_complex<T> && !array_traits<std::decay_t<Stencil>>::is_array;
    static_assert(can_widen || is_complex<T> == has_complex_values<D, Stencil>(),
                  "fftx: a convolution's kernel is real or complex as its values are");
    return with_source<D, can_widen>(stencil, [&](const fftx_source& source) {
        return make_plan<D, T, T>(bridge::plan_convolve, type_of<T>(), slice(per_axis<int, D>(parities)),
                                  false, 0, source, to_c(input), to_c(output));
    });
}

// convolve, where K(d) is the sum over term < terms of the product over the axes of factor(axis, term,
// d[axis]). Only the 1-D tables are stored and transformed.
template <int D, class T, class Factor>
plan_t<D, T, T> convolve_separable(int terms, Factor&& factor, const box_t<D>& input, const box_t<D>& output,
                                   const parities_t<D>& parities = {}) {
    using namespace detail;
    static_assert(std::is_invocable_r_v<double, Factor&, int, int, int>,
                  "fftx: a factor takes an axis, a term and an offset, and returns a real number");
    auto at = [&](const point_t<3>& point) -> double { return factor(point[0], point[1], point[2]); };
    return with_source<3>(at, [&](const fftx_source& source) {
        return make_plan<D, T, T>(bridge::plan_convolve, type_of<T>(), slice(per_axis<int, D>(parities)),
                                  true, terms, source, to_c(input), to_c(output));
    });
}

template <int D, class In, class Out>
plan_t<D, In, Out> chain(const plan_t<D, In, Out>& only) {
    return only;
}

// Applies the plans from left to right. Each must read the box that the one before it writes.
template <int D, class In, class Middle, int NextD, class NextIn, class Out, class... Rest>
auto chain(const plan_t<D, In, Middle>& first, const plan_t<NextD, NextIn, Out>& second,
           const Rest&... rest) {
    static_assert(D == NextD, "fftx: the plans of a chain have one number of axes");
    static_assert(std::is_same_v<Middle, NextIn>,
                  "fftx: each plan of a chain takes the element type that the one before it gives");
    return fftx::chain(detail::make_plan<D, In, Out>(&bridge::Plan::then, first.bridged(), second.bridged()),
                       rest...);
}

// Every level of the compiler's work on a plan or a graph, for people to read.
inline std::string explain(const context_t& context, const graph_t& graph) {
    return detail::to_string(detail::call(&bridge::Plan::explain, graph.bridged(), context.bridged()));
}

}  // namespace fftx
