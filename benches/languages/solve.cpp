// Prints the least time, in seconds, of an N³ Poisson solve through the C++ header.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fftx.hpp>
#include <vector>

static double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::fprintf(stderr, "usage: %s N THREADS\n", argv[0]);
        return 2;
    }
    const int n = std::atoi(argv[1]);
    const fftx::box_t<3> grid({1, 1, 1}, {n, n, n});
    const fftx::poisson_t solver(fftx::context_t().with_threads(std::atoi(argv[2])), grid);

    // Plain vectors are aligned as the arrays of the other languages' programs are.
    std::vector<double> density(grid.size(), 1), potential(grid.size());
    const fftx::array_t<3, double> rho(density.data(), grid), phi(potential.data(), grid);

    double least = 1e30;
    const double end = now() + 0.1;
    for (int runs = 0; runs < 5 || now() < end; runs++) {
        const double start = now();
        solver.solve(rho, phi);
        least = std::min(least, now() - start);
    }
    std::printf("%.6e\n", least);
} catch (const fftx::error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
