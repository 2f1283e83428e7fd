// What the cuFFT solvers do between transforms. `Kernel` in schedule.rs supplies the parameters, in the order
// of these structures' fields. Blocks have 256 threads.

constexpr unsigned THREADS = 256;
constexpr unsigned TILE = 32;

struct Position {
    unsigned i, j, k;
};

// This thread's point of a row-major box. Past the box's end, `i` is out of range.
static __device__ Position position(const unsigned (&extents)[3]) {
    const unsigned index = blockIdx.x * THREADS + threadIdx.x, row = index / extents[2];
    return {row / extents[1], row % extents[1], index % extents[2]};
}

static __device__ size_t address(Position at, const unsigned (&strides)[2]) {
    return size_t(at.i) * strides[0] + size_t(at.j) * strides[1] + at.k;
}

struct Copy {
    unsigned extents[3], filled[3], from_strides[2], to_strides[2];
};

extern "C" __global__ void copy(const double* __restrict__ from, double* __restrict__ to, Copy box) {
    const Position at = position(box.extents);
    if (at.i >= box.extents[0]) return;
    const bool filled = at.i < box.filled[0] && at.j < box.filled[1] && at.k < box.filled[2];
    to[address(at, box.to_strides)] = filled ? from[address(at, box.from_strides)] : 0.0;
}

struct Multiply {
    unsigned extents[3], lengths[3], symbol_strides[2], first;
};

static __device__ unsigned fold(unsigned frequency, unsigned length) {
    return 2 * frequency <= length ? frequency : length - frequency;
}

extern "C" __global__ void multiply(const double* __restrict__ symbol, double2* __restrict__ values,
                                    Multiply box) {
    const Position at = position(box.extents);
    if (at.i >= box.extents[0]) return;
    const Position folded{fold(at.i, box.lengths[0]), fold(box.first + at.j, box.lengths[1]),
                          fold(at.k, box.lengths[2])};
    const double factor = symbol[address(folded, box.symbol_strides)];
    const unsigned index = blockIdx.x * THREADS + threadIdx.x;
    const double2 value = values[index];
    values[index] = double2{value.x * factor, value.y * factor};
}

struct Transpose {
    unsigned rows, columns, from_pitch, to_pitch;
};

// A block turns one tile in shared memory, so that reads and writes are both coalesced.
extern "C" __global__ void transpose(const double2* __restrict__ from, double2* __restrict__ to,
                                     Transpose matrix) {
    // The extra column spreads a column of the tile over all banks.
    __shared__ double2 tile[TILE][TILE + 1];
    const unsigned across = (matrix.columns + TILE - 1) / TILE;
    const unsigned top = blockIdx.x / across * TILE, left = blockIdx.x % across * TILE;
    const unsigned lane = threadIdx.x % TILE;
#pragma unroll
    for (unsigned step = 0; step < TILE; step += THREADS / TILE) {
        const unsigned row = step + threadIdx.x / TILE;
        if (top + row < matrix.rows && left + lane < matrix.columns)
            tile[row][lane] = from[size_t(top + row) * matrix.from_pitch + left + lane];
    }
    __syncthreads();
#pragma unroll
    for (unsigned step = 0; step < TILE; step += THREADS / TILE) {
        const unsigned column = step + threadIdx.x / TILE;
        if (top + lane < matrix.rows && left + column < matrix.columns)
            to[size_t(left + column) * matrix.to_pitch + top + lane] = tile[lane][column];
    }
}
