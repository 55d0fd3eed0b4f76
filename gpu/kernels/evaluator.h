// The network for self-play, as in src/eval/network, but with its head in 16-bit floats.
#pragma once

#include "position.h"

// The weights are in the order that the tensor cores take: 16 inputs by 16 outputs at a time.
template <int INPUTS, int OUTPUTS> struct Layer {
    float2 biases[OUTPUTS / 2];
    uint4 weights[INPUTS / 16][OUTPUTS / 16][32];
};

struct Head {
    Layer<64, 32> tile;
    Layer<96, 64> first;
    Layer<64, 64> second, mixer;
    // For each pair of inputs or channels: the weights of each output, or of the centre and the
    // rings. The fourth is a bias.
    uint4 value[32], filter[32];
};

// Added to each byte of a row, so that whole words of them can be summed.
constexpr unsigned ROW_BIAS = 63;
constexpr unsigned EVEN_BYTES = 0x00ff00ff;

// Four lanes share a point. The `quarter`th has the pairs of channels 4n + quarter in its 16 bytes.
struct alignas(16) Evaluator {
    // Pairs of 16-bit sums. The spare words keep tiles in different banks.
    unsigned tiles[TILES][36];
    alignas(8) half2 pooled[48], hidden[32], outputs[32];
    // The stones that the tiles show.
    Points seen[2][32];
    uint16_t list[AREA];
    int16_t logits[AREA];
    uint64_t prepared;
    const uint4 *rows;
    const Head *heads[2];
    // Too large for shared memory: four words for each padded point.
    uint4 *channels;

    INLINED void reset() {
        __syncwarp();
        for (int index = lane(); index < 4 * PADDED_AREA; index += 32) channels[index] = {};
        for (auto &tile : tiles) tile[lane()] = 0;
        seen[BLACK][lane()] = seen[WHITE][lane()] = 0;
        once([&] { prepared = 0; });
    }

    INLINED void catch_up() {
        Position &board = position();
        Points changed = 0, stale = 0;
#pragma unroll
        for (int colour = BLACK; colour <= WHITE; colour++) {
            changed |= seen[colour][lane()] ^ board.stones[colour][lane()];
            seen[colour][lane()] = board.stones[colour][lane()];
        }
        FOR_EACH (point, changed) {
            stale |= star(point, REACH);
        }
        int count = enumerate(stale & board.board(), list), quarter = lane() % 4;
#pragma unroll 1
        for (int first = 0; first < count; first += 8) {
            int index = first + lane() / 4, point = list[min(index, count - 1)];
            uint4 terms[4], old = global(channels)[4 * padded(point) + quarter];
            int row = board.tables->row(board.window(point, quarter), quarter);
#pragma unroll
            for (int direction = 0; direction < 4; direction++) {
                terms[direction] =
                    __ldg(&rows[4 * from_lane(row, lane() - quarter + direction) + quarter]);
            }
            if (index < count) refresh(point, terms, old);
        }
        __syncwarp();
    }

    INLINED void refresh(int point, const uint4 *terms, uint4 old) {
        unsigned *sums = &tiles[tile_of(point)][lane() % 4];
        auto word = [&](unsigned uint4::*part, int pair) {
            unsigned straight = terms[0].*part + terms[1].*part,
                     diagonal = terms[2].*part + terms[3].*part;
            unsigned bytes = 0;
#pragma unroll
            for (int shift = 0; shift < 16; shift += 8) {
                unsigned sum = (straight >> shift & EVEN_BYTES) + (diagonal >> shift & EVEN_BYTES);
                unsigned clipped =
                    __viaddmin_s16x2_relu(sum, (0x10000 - 4 * ROW_BIAS) * 0x10001, 127 * 0x10001);
                atomicAdd(&sums[4 * (pair + shift / 8)],
                          clipped - (old.*part >> shift & EVEN_BYTES));
                bytes |= clipped << shift;
            }
            return bytes;
        };
        global(channels)[4 * padded(point) + lane() % 4] = {word(&uint4::x, 0), word(&uint4::y, 2),
                                                            word(&uint4::z, 4), word(&uint4::w, 6)};
    }
};

// That of the warp's worker.
INLINED Evaluator &evaluator();

constexpr float LAYER_LIMIT = 8;

// Takes the start of a `Layer` with 64 outputs. Each lane gets one pair of them.
CALLED half2 dense(const Layer<16, 64> *layer, const half2 *inputs, int input_count, float least) {
    __builtin_assume(__isShared(inputs));
    float2 bias = __ldg(&layer->biases[lane()]);
    const uint4 *weights = &layer->weights[0][0][lane()];
    float4 sums[4] = {};
    __syncwarp();
#pragma unroll 1
    for (int part = 0; part < input_count / 16; part += 2) {
#pragma unroll
        for (int index = 0; index < 8; index++) {
            uint2 four =
                reinterpret_cast<const uint2 *>(inputs)[4 * (part + index / 4) + lane() % 4];
            multiply(sums[index % 4], __ldg(&weights[32 * (4 * part + index)]), four);
        }
    }
    float4 own = lane() & 2 ? lane() & 1 ? sums[3] : sums[2] : lane() & 1 ? sums[1] : sums[0];
    return __floats2half2_rn(clamp(own.x + bias.x, least, LAYER_LIMIT),
                             clamp(own.z + bias.y, least, LAYER_LIMIT));
}

template <int INPUTS>
INLINED half2 dense(const Layer<INPUTS, 64> &layer, const half2 *inputs, float least) {
    return dense(reinterpret_cast<const Layer<16, 64> *>(&layer), inputs, INPUTS, least);
}

INLINED half2 to_floats(unsigned pair) { return __floats2half2_rn(pair & 0xffff, pair >> 16); }

// Sums the tiles, and their layer's outputs. The integers' scale is left to the weights.
INLINED void pool(const Layer<64, 32> &layer, int side) {
    Evaluator &self = evaluator();
    float4 sums[2][2] = {};
#pragma unroll 1
    for (int part = 0; part < 4; part++) {
        int word = 8 * part + 2 * (lane() % 4);
        uint2 board = {};
#pragma unroll
        for (int half = 0; half < 2; half++) {
            // The mover's view comes first.
            uint2 tile =
                *reinterpret_cast<uint2 *>(&self.tiles[8 * half + lane() / 4][word ^ 16 * side]);
            board.x += tile.x;
            board.y += tile.y;
            uint2 inputs = {bit_cast<unsigned>(to_floats(tile.x)),
                            bit_cast<unsigned>(to_floats(tile.y))};
            multiply(sums[0][half], __ldg(&layer.weights[part][0][lane()]), inputs);
            multiply(sums[1][half], __ldg(&layer.weights[part][1][lane()]), inputs);
        }
        board = {sum_lanes(board.x, 4), sum_lanes(board.y, 4)};
        if (lane() < 8) {
            self.pooled[word + lane() / 4] =
                to_floats((lane() < 4 ? board.x : board.y) >> 2 & 0x3fff3fff);
        }
    }
#pragma unroll
    for (int block = 0; block < 2; block++) {
        float2 bias = __ldg(&layer.biases[lane() / 4 * 2 + block]);
        // In units of the limit, since clipping to 1 is free.
        auto output = [](float sum, float bias) { return __saturatef((sum + bias) / LAYER_LIMIT); };
        float4 a = sums[block][0], b = sums[block][1];
        float first =
            output(a.x, bias.x) + output(a.y, bias.x) + output(b.x, bias.x) + output(b.y, bias.x);
        float second =
            output(a.z, bias.y) + output(a.w, bias.y) + output(b.z, bias.y) + output(b.w, bias.y);
        half2 pair = sum_lanes(__floats2half2_rn(first * LAYER_LIMIT, second * LAYER_LIMIT), 1, 4);
        if (lane() % 4 == 0) self.pooled[32 + lane() / 4 * 2 + block] = pair;
    }
}

// Works out the hidden layer, and returns the head that it belongs to.
CALLED const Head *prepare() {
    Evaluator &self = evaluator();
    const Head *head = self.heads[position().side()];
    if (self.prepared == position().hash) return head;
    self.catch_up();
    pool(head->tile, position().side());
    self.hidden[lane()] = dense(head->first, self.pooled, 0);
    once([&] { self.prepared = position().hash; });
    return head;
}

constexpr int SCORE_SCALE = 200, MAX_ESTIMATE = 4000, SWING_STEP = 20, BIT = 32;

// The swings are in steps.
struct StaticEvaluation {
    int16_t value;
    uint8_t rise, fall;
};

CALLED StaticEvaluation evaluate() {
    const Head *head = prepare();
    uint4 weights = __ldg(&head->value[lane()]);
    half2 second = dense(head->second, evaluator().hidden, 0), biases = bit_cast<half2>(weights.w);
    auto output = [&](unsigned weights, int bias_lane) {
        float2 terms = __half22float2(
            __hfma2(second, bit_cast<half2>(weights), lane() == bias_lane ? biases : half2{}));
        return __reduce_add_sync(ALL_LANES,
                                 __float2int_rn((terms.x + terms.y) * (64 * SCORE_SCALE))) >>
               6;
    };
    auto swing = [](int score) {
        return uint8_t(unsigned(clamp(score + SWING_STEP / 2, 0, 15 * SWING_STEP)) / SWING_STEP);
    };
    return {int16_t(clamp(output(weights.x, 0), -MAX_ESTIMATE, MAX_ESTIMATE)),
            swing(output(weights.y, 1)), swing(output(weights.z, 2))};
}

// Puts the candidates in the evaluator's list, each with its logit, and returns their number.
INLINED int policy(Points candidates) {
    Evaluator &self = evaluator();
    const Head *head = prepare();
    self.outputs[lane()] = dense(head->mixer, self.hidden, -LAYER_LIMIT);
    int count = enumerate(candidates, self.list), eighth = lane() % 8;
    half2 mixes[4];
    uint4 filters[4];
#pragma unroll
    for (int index = 0; index < 4; index++) {
        int pair = (4 * (eighth % 2 * 4 + index) + eighth / 2) ^ 16 * position().side();
        mixes[index] = self.outputs[pair];
        filters[index] = __ldg(&head->filter[pair]);
    }
#pragma unroll 1
    for (int first = 0; first < count; first += 4) {
        int index = min(first + lane() / 8, count - 1);
        const uint2 *at =
            reinterpret_cast<uint2 *>(global(self.channels) + 4 * padded(self.list[index])) +
            eighth;
        auto ring = [&](int first, int second) {
            uint2 a = at[-8 * first], b = at[8 * first], c = at[-8 * second], d = at[8 * second];
            return uint2{__vavgu4(a.x + b.x, c.x + d.x), __vavgu4(a.y + b.y, c.y + d.y)};
        };
        uint2 centre = *at, straight = ring(1, PADDED_SIDE),
              diagonal = ring(PADDED_SIDE - 1, PADDED_SIDE + 1);
        half2 total = {};
#pragma unroll
        for (int pair = 0; pair < 4; pair++) {
            // A byte in the low bits of 1024 is added to it.
            auto input = [&](uint2 bytes) {
                unsigned bits =
                    ((pair < 2 ? bytes.x : bytes.y) >> 8 * (pair % 2) & EVEN_BYTES) | 0x64006400;
                return bit_cast<half2>(bits) - bit_cast<half2>(0x64006400);
            };
            uint4 filter = filters[pair];
            half2 sum =
                __hfma2(input(centre), bit_cast<half2>(filter.x), bit_cast<half2>(filter.w));
            sum = __hfma2(input(straight), bit_cast<half2>(filter.y), sum);
            total = __hfma2(__hfma2_relu(input(diagonal), bit_cast<half2>(filter.z), sum),
                            mixes[pair], total);
        }
        float2 halves = __half22float2(total);
        self.logits[index] =
            clamp(sum_lanes(halves.x + halves.y, 1, 8) * float(BIT * M_LOG2E), -8000.f, 8000.f);
    }
    __syncwarp();
    return count;
}
