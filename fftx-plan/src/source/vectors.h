#include <stdint.h>

typedef real vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real)), may_alias));
typedef real_bits bit_vector __attribute__((vector_size(VECTOR_BYTES)));

#define same_lane(lane, x, b, c, d) (x)
#define splat(x) ((vector){each_lane(same_lane, x, 0, 0, 0)})
/* The address may lie outside the buffer, where pointer arithmetic is undefined. */
#define address(buffer, at) ((real *)((uintptr_t)(buffer) + sizeof(real) * (uintptr_t)(at)))
#define prefetch(buffer, at) __builtin_prefetch(address(buffer, at), 0, 2)
#define to_bits(x) ((bit_vector)(x))
#define to_real(x) ((vector)(x))
#ifdef __FAST_MATH__
#define nearest(x) this_plan_would_be_wrong_with_fast_math
#else
#define nearest(x) ((x) + anchor / 2 * 3 - anchor / 2 * 3)
#endif
#define if_positive(a, b, c) to_real((to_bits((a) > 0) & to_bits(b)) | (~to_bits((a) > 0) & to_bits(c)))

#ifdef __clang__
#define shuffle(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
/* Clang would split long vectors on processors that it thinks prefer short ones. */
#define PASS __attribute__((noinline, min_vector_width(8 * VECTOR_BYTES)))
#else
#define shuffle(a, b, ...) __builtin_shuffle(a, b, (bit_vector){__VA_ARGS__})
#define PASS __attribute__((noinline))
#endif

/* Standard C forbids GCC to fuse a * b + c, and has no masks or streaming stores, so instructions are named where
   the processor has vectors of this size. */
#if VECTOR_BYTES == 64 && defined(__AVX512F__)
#define x86(name) of_reals(_mm512_##name)
#elif VECTOR_BYTES == 32 && defined(__AVX2__) && defined(__FMA__)
#define x86(name) of_reals(_mm256_##name)
#elif VECTOR_BYTES == 16 && defined(__FMA__)
#define x86(name) of_reals(_mm_##name)
#endif

#ifdef x86
#include <immintrin.h>
#define fused(a, b, c) x86(fmadd)(a, b, c)
#define square_root(x) x86(sqrt)(x)
#define stream(buffer, at, x) x86(stream)(&(buffer)[at], x)
#define end_streams() _mm_sfence()
#else
#define fused(a, b, c) ((a) * (b) + (c))
#define root_lane(lane, x, b, c, d) real_root((x)[lane])
#define square_root(x) ((vector){each_lane(root_lane, x, 0, 0, 0)})
#define stream(buffer, at, x) (*(vector *)&(buffer)[at] = (x))
#define end_streams() ((void)0)
#endif

/* Clang would do transposes lane by lane, and reorder arithmetic until the registers spill. */
#if defined(x86) && defined(__clang__)
#define in_order(x) __extension__({ vector result = (x); __asm__ volatile("" : "+v"(result)); result; })
#else
#define in_order(x) (x)
#endif

#if defined(x86) && (VECTOR_BYTES == 64 || defined(__AVX512VL__))
#define load_part(buffer, at, mask) x86(maskz_loadu)(mask, address(buffer, at))
#define store_part(buffer, at, mask, x) x86(mask_storeu)(address(buffer, at), mask, x)
#else
#define load_lane(lane, buffer, at, mask, x) ((mask) >> lane & 1 ? (buffer)[(at) + lane] : 0)
#define store_lane(lane, buffer, at, mask, x) (void)((mask) >> lane & 1 ? (buffer)[(at) + lane] = (x)[lane] : 0)
#define load_part(buffer, at, mask) ((vector){each_lane(load_lane, buffer, at, mask, 0)})
#define store_part(buffer, at, mask, x) (each_lane(store_lane, buffer, at, mask, x))
#endif
