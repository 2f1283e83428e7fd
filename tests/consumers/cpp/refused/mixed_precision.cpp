// expect: fftx: a plan's input and output have one precision
#include <fftx.hpp>

using namespace fftx;

void use(const box_t<1>& box) { plan_dft<1, float, std::complex<double>>({DFT}, box, box, box); }
