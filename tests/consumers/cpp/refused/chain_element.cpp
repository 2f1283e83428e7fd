// expect: fftx: each plan of a chain takes the element type that the one before it gives
#include <fftx.hpp>

using namespace fftx;

void use(const plan_t<2, double, std::complex<double>>& forward) { chain(forward, forward); }
