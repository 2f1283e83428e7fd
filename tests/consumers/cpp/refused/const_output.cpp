// expect: fftx: an output array cannot have const elements
#include <fftx.hpp>

using namespace fftx;

void use(const compiled_t<1, double, double>& f, array_t<1, const double>& x) { f(x, x); }
