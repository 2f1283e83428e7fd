// Box-based FFT plans, compiled to fused and pruned code. It needs C++17.
//
// Make a plan with plan_dft, kernel, convolve and chain, or with a graph_builder_t; compile it with a
// context_t; and call the result on arrays. Failures are thrown as fftx::error.
#pragma once

#include <fftx/array.hpp>
#include <fftx/compiled.hpp>
#include <fftx/context.hpp>
#include <fftx/error.hpp>
#include <fftx/files.hpp>
#include <fftx/geometry.hpp>
#include <fftx/graph.hpp>
#include <fftx/plan.hpp>
#include <fftx/poisson.hpp>
