// Runs a generated CUDA kernel on the CPU. The threads of a block are coroutines that run in turn from one
// barrier to the next, so a thread that reads what a later one writes, with no barrier between, gets NaN or a
// stale value. The order of threads is reversed in every other block.
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#include <utility>
#include <vector>

#define __global__
#define __shared__
#define __launch_bounds__(...)

struct alignas(16) double2 {
    double x, y;
};
struct alignas(8) float2 {
    float x, y;
};

#define __float_as_uint(x) __builtin_bit_cast(uint32_t, x)
#define __uint_as_float(x) __builtin_bit_cast(float, x)
#define __double_as_longlong(x) __builtin_bit_cast(int64_t, x)
#define __longlong_as_double(x) __builtin_bit_cast(double, x)

static struct { unsigned x; } blockIdx, threadIdx;
double2 shared[16384];

static ucontext_t scheduler;
static std::vector<ucontext_t> threads;
static void (*body)();
static void* const* arguments;
static unsigned slab, finished;

inline void __syncthreads() { swapcontext(&threads[threadIdx.x], &scheduler); }

// Becomes a pointer to whatever type a kernel takes.
struct Argument {
    void* address;
    template <class T>
    operator T*() const {
        return static_cast<T*>(address);
    }
};

template <class... Parameters, size_t... positions>
void call(void (*kernel)(Parameters...), std::index_sequence<positions...>) {
    kernel(Argument{arguments[positions]}..., slab);
    finished++;
}

template <class... Parameters>
void call(void (*kernel)(Parameters...)) {
    call(kernel, std::make_index_sequence<sizeof...(Parameters) - 1>());
}

// Returns false if the threads of a block did not all pass the same barriers, or wrote past their shared
// memory.
static bool launch(unsigned blocks, unsigned count, size_t shared_bytes) {
    const size_t stack = 1 << 16;
    std::vector<char> stacks(count * stack);
    threads.resize(count);
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        double2* const end = shared + shared_bytes / sizeof(double2);
        memset(shared, 0xff, shared_bytes + sizeof(double2));  // NaN in either precision
        for (unsigned thread = 0; thread < count; thread++) {
            getcontext(&threads[thread]);
            threads[thread].uc_stack.ss_sp = &stacks[thread * stack];
            threads[thread].uc_stack.ss_size = stack;
            threads[thread].uc_link = &scheduler;
            makecontext(&threads[thread], body, 0);
        }
        for (finished = 0; finished == 0;) {
            for (unsigned turn = 0; turn < count; turn++) {
                threadIdx.x = blockIdx.x % 2 ? count - 1 - turn : turn;
                swapcontext(&scheduler, &threads[threadIdx.x]);
            }
        }
        if (finished != count || !isnan(end->x)) return false;
    }
    return true;
}

#define ENTRY(kernel)                                                                                  \
    extern "C" bool run_##kernel(void* const* given, unsigned number, unsigned blocks, unsigned count, \
                                 size_t shared_bytes) {                                                \
        arguments = given;                                                                             \
        slab = number;                                                                                 \
        body = [] { call(kernel); };                                                                   \
        return launch(blocks, count, shared_bytes);                                                    \
    }
