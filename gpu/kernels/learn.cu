// The parts of a training step that read rows and points. learner.py does the layers between them.
//
// A warp takes one sample, and each lane one pair of channels, with the mover's view first.
#include "board.h"

constexpr int WARPS = 32, FACTORS_PER_ROW = 5, VIEW = 32;
constexpr int ROW_LIMIT = 63, CHANNEL_LIMIT = 127;
constexpr float FACTOR_ONE = 128, CHANNEL_ONE = 64;

// The rows of all rules, with Black's view first.
struct Rows {
    const int (*factors_of)[2][FACTORS_PER_ROW];
    const bool *is_blank;
    const float (*factors)[VIEW];
    float (*factor_gradients)[VIEW];
    int8_t (*rows)[2][VIEW];
    float (*row_gradients)[2][VIEW];
    uint64_t count;
};

KERNEL(WARPS) void sum_factors(Rows job) {
    for (int index = warp(); index < 2 * int(job.count); index += gridDim.x) {
        int row = index / 2, viewer = index % 2;
        int sum = 0;
        for (int factor : job.factors_of[row][viewer])
            sum += __float2int_rn(job.factors[factor][lane()] * FACTOR_ONE);
        job.rows[row][viewer][lane()] =
            clamp(sum >> 1, -ROW_LIMIT, job.is_blank[row] ? 0 : ROW_LIMIT);
    }
}

// Hands each row's gradient to its factors, and leaves it zero.
KERNEL(WARPS) void spread_gradients(Rows job) {
    for (int index = warp(); index < 2 * int(job.count); index += gridDim.x) {
        int row = index / 2, viewer = index % 2;
        float gradient = job.row_gradients[row][viewer][lane()];
        if (gradient == 0) continue;
        job.row_gradients[row][viewer][lane()] = 0;
        // A value at one of its limits may be moved back, but no further.
        if (job.rows[row][viewer][lane()] == (gradient > 0        ? -ROW_LIMIT
                                              : job.is_blank[row] ? 0
                                                                  : ROW_LIMIT)) {
            continue;
        }
        for (int factor : job.factors_of[row][viewer])
            atomicAdd(&job.factor_gradients[factor][lane()], gradient);
    }
}

struct Batch {
    const Tables *tables;
    const Sample *samples;
    const char2 (*rows)[32];
    float2 (*row_gradients)[32];
    ushort4 (*rows_at)[AREA];
    char2 (*channels)[PADDED_AREA][32];
    // The sums of the channels, and later their gradients.
    float2 (*tiles)[TILES][32];
    // By role: the weights of the centre and of the two rings, and the bias.
    const float2 (*filters)[4][32];
    const int *roles;
    const float2 (*mixes)[32];
    // Each candidate's logit less the best move's, and the policy's loss.
    float (*logits)[AREA];
    float *losses;
    // Of that loss.
    float2 (*mix_gradients)[32];
    // What that loss counts for, and the gradient of that much of it.
    const float *weights;
    float2 (*filter_gradients)[4][32];
};

constexpr int WALLED_SIDE = SIDE + 2 * REACH;

struct Forward {
    ushort4 rows_at[AREA];
    uint8_t cells[WALLED_SIDE * WALLED_SIDE];
};

INLINED bool holds(const Sample &sample, int x, int y) {
    return unsigned(x) < sample.width && unsigned(y) < sample.height;
}
INLINED int point_in_tile(int tile, int place) {
    return SIDE * (tile / 4 * TILE_SIDE + place / TILE_SIDE) + tile % 4 * TILE_SIDE +
           place % TILE_SIDE;
}

KERNEL(WARPS) void sum_tiles(Batch job) {
    const Sample &sample = job.samples[warp()];
    const Tables &tables = job.tables[sample.rule];
    Forward &self = shared<Forward>();
    int width = sample.width, height = sample.height;
    for (int index = lane(); index < WALLED_SIDE * WALLED_SIDE; index += 32) {
        int x = index % WALLED_SIDE - REACH, y = index / WALLED_SIDE - REACH;
        self.cells[index] =
            holds(sample, x, y)
                ? ((sample.rows[BLACK][y] >> x & 1) + 2 * (sample.rows[WHITE][y] >> x & 1)) % 3
                : 3;
    }
    __syncwarp();
    for (int point = lane(); point < SIDE * height; point += 32) {
        const uint8_t *centre =
            &self.cells[(y_of(point) + REACH) * WALLED_SIDE + x_of(point) + REACH];
        auto row = [&](int direction) {
            unsigned window = 0;
            for (int steps = REACH; steps >= -REACH; steps--) {
                window = window << 2 |
                         centre[steps * (step_y(direction) * WALLED_SIDE + step_x(direction))];
            }
            return uint16_t(tables.row(window, direction));
        };
        job.rows_at[warp()][point] = self.rows_at[point] = {row(0), row(1), row(2), row(3)};
    }
    __syncwarp();
    const char2(*rows)[32] = job.rows + tables.first_row;
    int pair = lane() ^ 16 * sample.side;
    for (int tile = 0; tile < TILES; tile++) {
        int first = 0, second = 0;
#pragma unroll
        for (int place = 0; place < TILE_SIDE * TILE_SIDE; place++) {
            int point = point_in_tile(tile, place);
            char2 channels = {};
            if (x_of(point) < width && y_of(point) < height) {
                ushort4 at = self.rows_at[point];
                char2 a = __ldg(&rows[at.x][pair]), b = __ldg(&rows[at.y][pair]),
                      c = __ldg(&rows[at.z][pair]), d = __ldg(&rows[at.w][pair]);
                channels.x = clamp(a.x + b.x + c.x + d.x, 0, CHANNEL_LIMIT);
                channels.y = clamp(a.y + b.y + c.y + d.y, 0, CHANNEL_LIMIT);
            }
            job.channels[warp()][padded(point)][lane()] = channels;
            first += channels.x;
            second += channels.y;
        }
        job.tiles[warp()][tile][lane()] = {first / CHANNEL_ONE, second / CHANNEL_ONE};
    }
}

INLINED void add_product(float2 &sum, float2 left, float2 right) {
    sum.x += left.x * right.x;
    sum.y += left.y * right.y;
}

struct Filter {
    float2 weights[4], inputs[4];

    INLINED Filter(const Batch &job) {
        for (int index = 0; index < 4; index++)
            weights[index] = job.filters[job.roles[warp()]][index][lane()];
    }

    // Sets the inputs, and returns the rectified output.
    INLINED float2 apply(const Batch &job, int point) {
        const char2 *at = &job.channels[warp()][padded(point)][lane()];
        auto ring = [&](int first, int second) {
            char2 a = __ldg(at - 32 * first), b = __ldg(at + 32 * first),
                  c = __ldg(at - 32 * second), d = __ldg(at + 32 * second);
            return float2{((a.x + b.x + c.x + d.x + 1) >> 1) / CHANNEL_ONE,
                          ((a.y + b.y + c.y + d.y + 1) >> 1) / CHANNEL_ONE};
        };
        inputs[0] = {at->x / CHANNEL_ONE, at->y / CHANNEL_ONE};
        inputs[1] = ring(1, PADDED_SIDE);
        inputs[2] = ring(PADDED_SIDE - 1, PADDED_SIDE + 1);
        inputs[3] = {1, 1};
        float2 sum = {};
        for (int index = 0; index < 4; index++) add_product(sum, weights[index], inputs[index]);
        return {fmaxf(sum.x, 0), fmaxf(sum.y, 0)};
    }
};

struct Candidates {
    uint16_t list[AREA];
};

KERNEL(WARPS) void rate_moves(Batch job) {
    const Sample &sample = job.samples[warp()];
    uint16_t *list = shared<Candidates>().list;
    Filter filter(job);
    float2 mix = job.mixes[warp()][lane()], best = filter.apply(job, sample.best), mean = {};
    int count = enumerate(sample.candidates(), list);
    float total = 0;
#pragma unroll 2
    for (int index = 0; index < count; index++) {
        float2 output = filter.apply(job, list[index]);
        float logit =
                  fminf(sum_lanes((output.x - best.x) * mix.x + (output.y - best.y) * mix.y), 60),
              odds = expf(logit);
        if (lane() == 0) job.logits[warp()][list[index]] = logit;
        total += odds;
        add_product(mean, output, {odds, odds});
    }
    job.mix_gradients[warp()][lane()] = {mean.x / total - best.x, mean.y / total - best.y};
    if (lane() == 0) job.losses[warp()] = logf(total);
}

struct Backward {
    // For each padded point: the gradient of its logit, and which channels its filter let through.
    struct {
        float error;
        unsigned gates[2];
    } points[PADDED_AREA];
    uint16_t list[AREA];
};

KERNEL(WARPS) void reach_rows(Batch job) {
    const Sample &sample = job.samples[warp()];
    Backward &self = shared<Backward>();
    Filter filter(job);
    float2 mix = job.mixes[warp()][lane()], gradients[4] = {};
    float weight = job.weights[warp()], loss = job.losses[warp()];
    for (int index = lane(); index < PADDED_AREA; index += 32) self.points[index] = {};
    int count = enumerate(sample.candidates(), self.list);
    for (int index = 0; index < count; index++) {
        int point = self.list[index];
        float error = weight * (expf(job.logits[warp()][point] - loss) - (point == sample.best));
        float2 output = filter.apply(job, point);
        unsigned first = __ballot_sync(ALL_LANES, output.x > 0),
                 second = __ballot_sync(ALL_LANES, output.y > 0);
        if (lane() == 0) self.points[padded(point)] = {error, {first, second}};
        float2 gradient = {output.x > 0 ? error * mix.x : 0, output.y > 0 ? error * mix.y : 0};
        for (int part = 0; part < 4; part++)
            add_product(gradients[part], gradient, filter.inputs[part]);
    }
    for (int part = 0; part < 4; part++)
        job.filter_gradients[warp()][part][lane()] = gradients[part];
    __syncwarp();

    const Tables &tables = job.tables[sample.rule];
    float2(*row_gradients)[32] = job.row_gradients + tables.first_row;
    // So many points read the empty line that all warps would queue for its row.
    int empty_rows[] = {tables.row(0, 0), tables.row(0, 2)};
    float2 empty_gradients[2] = {};
    int pair = lane() ^ 16 * sample.side, width = sample.width, height = sample.height;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int point = SIDE * y + x;
            char2 channels = __ldg(&job.channels[warp()][padded(point)][lane()]);
            ushort4 at = __ldg(&job.rows_at[warp()][point]);
            float2 gradient = __ldg(&job.tiles[warp()][tile_of(point)][lane()]), filtered = {};
            auto passes = [](int channel) { return 0 < channel && channel < CHANNEL_LIMIT; };
            if (!passes(channels.x) && !passes(channels.y)) continue;
#pragma unroll
            for (int place = 0; place < 9; place++) {
                int up = place / 3 - 1, across = place % 3 - 1, ring = abs(up) + abs(across);
                auto neighbour = self.points[padded(point) + up * PADDED_SIDE + across];
                float error = ring == 0 ? neighbour.error : neighbour.error / 2;
                add_product(filtered, filter.weights[ring],
                            {neighbour.gates[0] >> lane() & 1 ? error : 0,
                             neighbour.gates[1] >> lane() & 1 ? error : 0});
            }
            add_product(gradient, filtered, mix);
            gradient = {passes(channels.x) ? gradient.x : 0, passes(channels.y) ? gradient.y : 0};
            auto add = [&](int row, int diagonal) {
                if (row == empty_rows[diagonal])
                    return add_product(empty_gradients[diagonal], gradient, {1, 1});
                atomicAdd(&row_gradients[row][pair], gradient);
            };
            add(at.x, 0);
            add(at.y, 0);
            add(at.z, 1);
            add(at.w, 1);
        }
    }
    for (int diagonal : {0, 1})
        atomicAdd(&row_gradients[empty_rows[diagonal]][pair], empty_gradients[diagonal]);
}

EXPORT(sum_factors, Rows)
EXPORT(sum_tiles, Batch)
EXPORT(rate_moves, Batch)
EXPORT(reach_rows, Batch)
EXPORT(spread_gradients, Rows)
