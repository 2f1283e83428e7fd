// expect: fftx: the array's element type is not the plan's
#include <fftx.hpp>

using namespace fftx;

void use(const compiled_t<3, double, double>& f, array_t<3, float>& x, array_t<3, double>& y) {
    f(&x, &y, 1);
}
