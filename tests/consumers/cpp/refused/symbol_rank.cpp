// expect: takes a point_t of the plan's rank
#include <fftx.hpp>

using namespace fftx;

void use(const box_t<3>& box) {
    kernel<3, double>([](const point_t<2>&) { return 1.0; }, box);
}
