// expect: fftx: the array's number of axes is not the plan's
#include <fftx.hpp>

using namespace fftx;

void use(const poisson_t& solver, array_t<2, double>& rho, array_t<3, double>& phi) {
    solver.solve(rho, phi);
}
