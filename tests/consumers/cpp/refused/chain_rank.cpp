// expect: fftx: the plans of a chain have one number of axes
#include <fftx.hpp>

using namespace fftx;

void use(const plan_t<2, double, double>& first, const plan_t<3, double, double>& second) {
    chain(first, second);
}
