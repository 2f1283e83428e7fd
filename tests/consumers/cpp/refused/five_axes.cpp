// expect: fftx: plans have 1 to 4 axes
#include <fftx.hpp>

using namespace fftx;

void use(const box_t<5>& box) { ExtractBox<5, double>(box, box); }
