// Runs the cuFFT solvers' kernels on the CPU, one thread after another.

#include <cstddef>
#include <cstring>

using std::size_t;

struct double2 {
    double x, y;
};

static struct { unsigned x; } blockIdx, threadIdx;

// A kernel may have one barrier, and before it may write only shared memory. Its block then runs twice: first
// up to the barrier, and then to the end.
static bool barrier_reached, barrier_open;

#define __global__
#define __device__
#define __shared__ static
#define __syncthreads() \
    if (barrier_reached = true, !barrier_open) return

#include "kernels.cu"

template <class From, class To, class Parameters>
static void run(void (*kernel)(const From*, To*, Parameters), unsigned blocks, const void* from, void* to,
                const unsigned* fields) {
    Parameters parameters;
    std::memcpy(&parameters, fields, sizeof parameters);
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        const auto run_block = [&] {
            for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++)
                kernel(static_cast<const From*>(from), static_cast<To*>(to), parameters);
        };
        barrier_reached = barrier_open = false;
        run_block();
        barrier_open = true;
        if (barrier_reached) run_block();
    }
}

#define EXPORT(kernel)                                                                                      \
    extern "C" void emulate_##kernel(unsigned blocks, const void* from, void* to, const unsigned* fields) { \
        run(kernel, blocks, from, to, fields);                                                              \
    }

EXPORT(copy)
EXPORT(multiply)
EXPORT(transpose)
