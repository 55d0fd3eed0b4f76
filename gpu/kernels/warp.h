// The 32 lanes of a warp work together on one game or one sample. They all take the same branches,
// except in loops that deal out points, and only one of them writes what all of them read.
//
// Self-play is limited by the cache for instructions, so its code must stay small. That is why few
// loops are unrolled, nothing recurses, and a block is one warp: the compiler can then tell that
// the lanes agree, and leaves out the code for when they do not. `BRA.DIV` in the disassembly shows
// that it could not.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#include <cuda_fp16.h>

#define INLINED __device__ __forceinline__
#define CALLED __device__ __noinline__
// With few enough registers for so many warps on a multiprocessor.
#define KERNEL(warps) __global__ __launch_bounds__(32, warps)

// Adds a 16x16 matrix times a 16x8 one to `sums`. Each lane holds the parts that `mma` gives it.
INLINED void multiply(float4 &sums, uint4 left, uint2 right) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
                 : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
}

INLINED int multiprocessor() {
    int number;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
    return __shfl_sync(~0u, number, 0);
}

INLINED uint64_t nanoseconds() {
    uint64_t time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

template <class T> INLINED T &shared() {
    __shared__ T memory;
    return memory;
}

// Queues `kernel`, and returns CUDA's error code.
template <class Job> int launch(void (*kernel)(Job), const Job &job, int warps, void *stream) {
    kernel<<<warps, 32, 0, static_cast<cudaStream_t>(stream)>>>(job);
    return cudaGetLastError();
}
#else
#include "emulation.h"
#endif

// Makes `launch_KERNEL`, for kernels.py to call.
#define EXPORT(kernel, Job)                                                                        \
    extern "C" int launch_##kernel(const Job *job, int warps, void *stream) {                      \
        return launch(kernel, *job, warps, stream);                                                \
    }

constexpr unsigned ALL_LANES = ~0u;

INLINED int lane() {
    __builtin_assume(threadIdx.x < 32);
    return threadIdx.x;
}

INLINED int warp() { return blockIdx.x; }
INLINED int clamp(int value, int least, int most) { return min(max(value, least), most); }
INLINED float clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

// Tells the compiler that all lanes read the same through this pointer.
template <class T> INLINED T *global(T *pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

template <class T> INLINED T from_lane(T value, int source) {
    return __shfl_sync(ALL_LANES, value, source);
}

// The sum over the lanes whose numbers differ only in the bits from `first` up to `end`.
template <class T> INLINED T sum_lanes(T value, int first = 1, int end = 32) {
    for (int bit = first; bit < end; bit *= 2)
        value = value + __shfl_xor_sync(ALL_LANES, value, bit);
    return value;
}

// Runs `write` in one lane, after all have read and before any reads again.
template <class Write> INLINED void once(Write write) {
    __syncwarp();
    if (lane() == 0) write();
    __syncwarp();
}

template <class To, class From> INLINED To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}
