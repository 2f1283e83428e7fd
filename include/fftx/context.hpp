// Where plans run.
#pragma once

#include <cstdint>
#include <fftx/forward.hpp>

namespace fftx {

// The settings of compile. The default is the CPU, all the cores that this process may use, and the best
// route. A copy changes on its own.
class context_t {
public:
    context_t() : context_t(bridge::new_context()) {}
    explicit context_t(rust::Box<bridge::Context> made) : handle_(std::move(made)) {}

    // At most this many threads, from 1 to 4096. Results do not depend on the number.
    context_t with_threads(int threads) const { return with(&bridge::Context::set_threads, threads); }

    // The CUDA device with this ordinal.
    context_t with_cuda(int ordinal = 0) const { return with(&bridge::Context::set_cuda, ordinal); }

    // The device of this name: "cpu", "cuda" or "cuda:N".
    context_t with_device(detail::text name) const {
        return with(&bridge::Context::set_device, name.bytes());
    }

    // One way of making code for the CPU: "avx512", "avx2" or "c".
    context_t with_route(detail::text name) const { return with(&bridge::Context::set_route, name.bytes()); }

    // The planner's costs, each multiplied by a seeded random factor between 1/spread and spread.
    context_t with_random_costs(std::int64_t seed, double spread) const {
        return with(&bridge::Context::set_random_costs, seed, spread);
    }

    const bridge::Context& bridged() const { return *handle_; }

private:
    template <class Setter, class... Arguments>
    context_t with(Setter setter, Arguments... arguments) const {
        auto changed = bridged().copy();
        detail::call(setter, *changed, arguments...);
        return context_t(std::move(changed));
    }

    detail::handle<bridge::Context> handle_;
};

// Uses at most this many threads. They are the library's own, so the program needs no OpenMP.
inline void context_omp(context_t& context, int threads) { context = context.with_threads(threads); }

// Runs plans on the CUDA device with this ordinal.
inline void context_cuda(context_t& context, int ordinal = 0) { context = context.with_cuda(ordinal); }

}  // namespace fftx
