// Poisson's equation on a 3-D grid with open boundaries.
#pragma once

#include <array>
#include <fftx/array.hpp>
#include <fftx/compiled.hpp>
#include <fftx/context.hpp>
#include <string>

namespace fftx {

struct poisson_settings_t {
    // The distance between neighbouring points on each axis.
    std::array<double, 3> spacing{1, 1, 1};
    // The kernel: "auto", "point" or "integrated".
    std::string green = "auto";
    // The right-hand side: "plain", "gaussian", "si" or "gravity".
    std::string units = "plain";
};

// A solver of -laplacian(phi) = rho, where rho is zero outside the grid and phi tends to zero far from it.
// Copies share it, and any number of threads may use it at once.
class poisson_t {
public:
    poisson_t() = default;

    poisson_t(const context_t& context, const box_t<3>& grid, const poisson_settings_t& settings = {}) {
        using namespace detail;
        auto chosen = bridge::new_settings();
        call(&bridge::Settings::set_spacing, *chosen, settings.spacing);
        call(&bridge::Settings::set_green, *chosen, text(settings.green).bytes());
        call(&bridge::Settings::set_units, *chosen, text(settings.units).bytes());
        handle_ = call(bridge::new_poisson, context.bridged(), to_c(grid), *chosen);
    }

    // Overwrites `phi` on the grid with the potential of `rho`. Both hold doubles, and cover the grid.
    template <class Rho, class Phi>
    void solve(const Rho& rho, const Phi& phi) const {
        run(rho, phi, false, nullptr);
    }

    // Queues a solve on arrays in the GPU's memory, and returns without waiting for it.
    template <class Rho, class Phi>
    void solve_on_device(const Rho& rho, const Phi& phi, stream_t stream = nullptr) const {
        run(rho, phi, true, stream);
    }

    // The kernel in use, which is never "auto".
    std::string green() const { return detail::to_string((*handle_).green()); }

    // What runs the solver, in a few words.
    std::string backend() const { return detail::to_string((*handle_).backend()); }

    // The most threads that a solve uses.
    int threads() const { return (*handle_).threads(); }

private:
    template <class Rho, class Phi>
    void run(const Rho& rho, const Phi& phi, bool on_device, stream_t stream) const {
        using namespace detail;
        call(&bridge::Poisson::solve, *handle_, checked<Rho, 3, double, false>(rho),
             checked<Phi, 3, double, true>(phi), on_device, address(stream));
    }

    detail::handle<bridge::Poisson> handle_;
};

}  // namespace fftx
