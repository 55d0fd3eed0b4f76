// As much of CUDA as the kernels use, on the processor, so that they can be tested without a GPU.
// Each lane is a coroutine, which runs until it needs the others.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#define INLINED inline
#define CALLED inline
#define KERNEL(warps)
#define __builtin_assume(fact)

using std::max;
using std::min;

struct uint2 {
    unsigned x, y;
};
struct uint4 {
    unsigned x, y, z, w;
};
struct float2 {
    float x, y;
};
struct float4 {
    float x, y, z, w;
};
struct char2 {
    int8_t x, y;
};
struct ushort4 {
    uint16_t x, y, z, w;
};
struct half2 {
    _Float16 x, y;
};

inline struct {
    unsigned x;
} threadIdx, blockIdx, gridDim;

namespace emulation {
struct Lane {
    std::vector<char> stack = std::vector<char>(1 << 18);
    ucontext_t start;
    void *resumption[5];
    bool has_started;
    // Meetings use two sets of slots in turn, since the first lane goes on while the last still
    // reads.
    int meetings;
};

inline Lane lanes[32];
inline ucontext_t caller;
inline std::function<void()> work;

[[gnu::noinline]] inline void run_next_lane() {
    threadIdx.x = (threadIdx.x + 1) % 32;
    Lane &next = lanes[threadIdx.x];
    // `swapcontext` would make a system call each time.
    if (next.has_started) __builtin_longjmp(next.resumption, 1);
    setcontext(&next.start);
}

[[gnu::noinline]] inline void wait_for_others() {
    if (!__builtin_setjmp(lanes[threadIdx.x].resumption)) run_next_lane();
}

inline void run_lane() {
    lanes[threadIdx.x].has_started = true;
    work();
    if (threadIdx.x < 31) run_next_lane();
}

inline void run_warp() {
    for (Lane &lane : lanes) {
        lane.has_started = false;
        lane.meetings = 0;
        getcontext(&lane.start);
        lane.start.uc_stack = {lane.stack.data(), 0, lane.stack.size()};
        lane.start.uc_link = &caller;
        makecontext(&lane.start, run_lane, 0);
    }
    threadIdx.x = 0;
    swapcontext(&caller, &lanes[0].start);
}

// Each lane's `value`.
template <class T> const std::array<T, 32> &meet(T value) {
    static std::array<T, 32> slots[2];
    auto &values = slots[lanes[threadIdx.x].meetings++ % 2];
    values[threadIdx.x] = value;
    wait_for_others();
    return values;
}

template <class T, class Fold> T reduce(T value, Fold fold) {
    auto &values = meet(value);
    return std::accumulate(values.begin() + 1, values.end(), values[0], fold);
}
} // namespace emulation

inline void __syncwarp() { emulation::meet(0); }

template <class T> T __shfl_sync(unsigned, T value, int source) {
    return emulation::meet(value)[source % 32];
}

template <class T> T __shfl_xor_sync(unsigned, T value, int bits) {
    return emulation::meet(value)[threadIdx.x ^ bits];
}

inline unsigned __reduce_or_sync(unsigned, unsigned value) {
    return emulation::reduce(value, std::bit_or());
}

inline int __reduce_add_sync(unsigned, int value) { return emulation::reduce(value, std::plus()); }

inline int __reduce_min_sync(unsigned, int value) {
    return emulation::reduce(value, [](int left, int right) { return min(left, right); });
}

inline int __reduce_max_sync(unsigned all, int value) { return ~__reduce_min_sync(all, ~value); }

inline unsigned __ballot_sync(unsigned all, bool vote) {
    return __reduce_or_sync(all, unsigned(vote) << threadIdx.x);
}

inline bool __any_sync(unsigned all, bool vote) { return __ballot_sync(all, vote); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(unsigned bits) { return __builtin_ffs(bits); }
inline float __saturatef(float value) { return std::clamp(value, 0.f, 1.f); }
inline int __float2int_rn(float value) { return std::lrint(value); }
template <class T> T __ldg(const T *address) { return *address; }

template <class T> T atomicAdd(T *sum, T term) { return (*sum += term) - term; }
inline void atomicAdd(float2 *sum, float2 term) {
    sum->x += term.x;
    sum->y += term.y;
}

inline unsigned __vavgu4(unsigned left, unsigned right) {
    return (left | right) - ((left ^ right) >> 1 & 0x7f7f7f7f);
}

inline unsigned __viaddmin_s16x2_relu(unsigned left, unsigned right, unsigned most) {
    auto part = [&](int shift) {
        int16_t sum = (left >> shift) + (right >> shift);
        return unsigned(std::clamp<int16_t>(sum, 0, most >> shift)) << shift;
    };
    return part(0) | part(16);
}

inline half2 __floats2half2_rn(float x, float y) { return {_Float16(x), _Float16(y)}; }
inline float2 __half22float2(half2 pair) { return {pair.x, pair.y}; }

inline half2 __hfma2(half2 left, half2 right, half2 term) {
    return __floats2half2_rn(float(left.x) * right.x + term.x, float(left.y) * right.y + term.y);
}

inline half2 __hfma2_relu(half2 left, half2 right, half2 term) {
    float2 sum = __half22float2(__hfma2(left, right, term));
    return __floats2half2_rn(max(sum.x, 0.f), max(sum.y, 0.f));
}

inline half2 operator+(half2 left, half2 right) { return __hfma2(left, {1, 1}, right); }
inline half2 operator-(half2 left, half2 right) { return __hfma2(right, {-1, -1}, left); }

inline void multiply(float4 &sums, uint4 left, uint2 right) {
    struct Parts {
        uint4 left;
        uint2 right;
    };
    auto &parts = emulation::meet(Parts{left, right});
    auto dot = [](unsigned first, unsigned second) {
        half2 a, b;
        memcpy(&a, &first, 4);
        memcpy(&b, &second, 4);
        return float(a.x) * b.x + float(a.y) * b.y;
    };
    int row = threadIdx.x / 4, column = threadIdx.x % 4 * 2;
    for (int part = 0; part < 4; part++) {
        uint4 a = parts[4 * row + part].left;
        uint2 b = parts[4 * column + part].right, c = parts[4 * column + 4 + part].right;
        sums.x += dot(a.x, b.x) + dot(a.z, b.y);
        sums.y += dot(a.x, c.x) + dot(a.z, c.y);
        sums.z += dot(a.y, b.x) + dot(a.w, b.y);
        sums.w += dot(a.y, c.x) + dot(a.w, c.y);
    }
}

inline uint64_t nanoseconds() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

inline int multiprocessor() { return blockIdx.x; }

template <class T> T &shared() {
    // It starts with whatever was there.
    static T &memory = *static_cast<T *>(memset(operator new(sizeof(T)), 0xa5, sizeof(T)));
    return memory;
}

template <class Job> int launch(void (*kernel)(Job), const Job &job, int warps, void *) {
    emulation::work = [&] { kernel(job); };
    gridDim.x = warps;
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) emulation::run_warp();
    return 0;
}
