// Lets the library call the user's functions, whose exceptions must not unwind through it. Nothing here is
// for users.
#pragma once

#include <complex>
#include <exception>
#include <fftx/array.hpp>
#include <fftx/forward.hpp>

namespace fftx::detail {

// A function for the library to call, and the exception that it threw.
template <class Function>
struct callback {
    Function function;
    std::exception_ptr thrown;

    // What the library gets, with this object as `user`.
    template <class... Arguments>
    static int enter(void* user, Arguments... arguments) noexcept {
        auto& self = *static_cast<callback*>(user);
        try {
            self.function(arguments...);
            return 0;
        } catch (...) {
            self.thrown = std::current_exception();
            return 1;
        }
    }

    // The result of `body`. If the function made it fail, the function's own exception is thrown.
    template <class Body>
    auto during(Body body) {
        try {
            return body();
        } catch (const error&) {
            if (thrown) std::rethrow_exception(thrown);
            throw;
        }
    }
};

template <class Function>
callback(Function, std::nullptr_t) -> callback<Function>;

// Whether the values of an array, or of a function of a point_t<D>, are complex.
template <int D, class Values>
constexpr bool has_complex_values() {
    using traits = array_traits<std::decay_t<Values>>;
    if constexpr (traits::is_array) {
        static_assert(traits::rank == D, "fftx: the array of values has the wrong number of axes");
        return is_complex<typename traits::element>;
    } else {
        static_assert(
            std::is_invocable_r_v<std::complex<long double>, Values&, const point_t<D>&>,
            "fftx: values come from an array, or from a function that takes a point_t of the plan's "
            "rank and returns a real or complex number");
        return !std::is_invocable_r_v<double, Values&, const point_t<D>&>;
    }
}

// Calls `body` on the source of `values`, which is an array or a function of a point_t<D>. With `widen`, the
// real values of a function are given as complex ones.
template <int D, bool widen = false, class Values, class Body>
auto with_source(Values& values, Body body) {
    [[maybe_unused]] constexpr bool has_two_parts = has_complex_values<D, Values>() || widen;
    if constexpr (array_traits<std::decay_t<Values>>::is_array) {
        const fftx_array array = to_c(values);
        return body(fftx_from_array(&array));
    } else {
        const auto sample = [&](const std::int64_t* coordinates, double* parts) {
            const point_t<D> point = point_from_c<D>(coordinates);
            const std::complex<double> value(values(point));
            parts[0] = value.real();
            if (has_two_parts) parts[1] = value.imag();
        };
        callback sampler{sample, nullptr};
        const int type = has_two_parts ? FFTX_COMPLEX_DOUBLE : FFTX_DOUBLE;
        return sampler.during(
            [&] { return body(fftx_from_callback(type, &decltype(sampler)::enter, &sampler)); });
    }
}

}  // namespace fftx::detail
