// expect: fftx: a complex symbol cannot multiply real values
#include <fftx.hpp>

using namespace fftx;

void use(const array_t<2, std::complex<double>>& symbol) { kernel<2, double>(symbol, symbol.m_domain); }
