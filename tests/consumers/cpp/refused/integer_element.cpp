// expect: fftx: an element is a double, a float, or a std::complex of either
#include <fftx.hpp>

using namespace fftx;

void use(const box_t<2>& box) { ZeroEmbedBox<2, int>(box, box); }
