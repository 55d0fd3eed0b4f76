//! The network in floats, forwards and backwards, for one position.

use crate::eval::network::features::{tile_count, tile_of};
use crate::eval::network::layout::{
    BOARD_DIVISOR, CHANNEL_ONE, CHANNELS, FILTER, FIRST, HIDDEN, LAYER_LIMIT, LAYER_ONE, Layer,
    MIXER, SECOND, TILE, TILE_OUTPUTS, VALUE, VALUES,
};
use crate::position::board::{Bitboard, Board, Direction, Grid, Point};

/// The mover's view, then the opponent's.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Channels(pub [f32; CHANNELS]);

impl Channels {
    pub const ZERO: Self = Self([0.0; CHANNELS]);
}

const CHANNEL_LIMIT: f32 = 127.0 / CHANNEL_ONE as f32;
const LIMIT: f32 = LAYER_LIMIT as f32 / LAYER_ONE as f32;
/// The engine feeds a layer its channels' integers as they are.
const TILE_SCALE: f32 = CHANNEL_ONE as f32 / LAYER_ONE as f32;
const BOARD_SCALE: f32 = 1.0 / BOARD_DIVISOR as f32;

/// The sums that a position's outputs came from, and room for their gradients.
pub struct Pass {
    /// The points that see a stone, each with its tile and its rows.
    active: Vec<(Point, usize, [u16; 4])>,
    channels: Box<Grid<Channels>>,
    channel_gradients: Box<Grid<Channels>>,
    /// The input and the output of each tile.
    tiles: Vec<(Channels, [f32; TILE_OUTPUTS])>,
    pooled: [f32; CHANNELS + TILE_OUTPUTS],
    hidden: [f32; HIDDEN],
    second: [f32; HIDDEN],
    mix: [f32; CHANNELS],
    /// For each candidate: its two rings, and the filter's output.
    filtered: Vec<[Channels; 3]>,
    pub values: [f32; VALUES],
    pub logits: Vec<(Point, f32)>,
}

impl Pass {
    pub fn new() -> Self {
        Self {
            active: Vec::new(),
            channels: Box::new(Grid::filled(Channels::ZERO)),
            channel_gradients: Box::new(Grid::filled(Channels::ZERO)),
            tiles: Vec::new(),
            pooled: [0.0; _],
            hidden: [0.0; _],
            second: [0.0; _],
            mix: [0.0; _],
            filtered: Vec::new(),
            values: [0.0; _],
            logits: Vec::new(),
        }
    }

    /// Notes each point's rows, which `rows_at` gives unless all four are blank.
    #[inline(always)]
    pub fn read_board(
        &mut self,
        board: &Board,
        mut rows_at: impl FnMut(Point) -> Option<[u16; 4]>,
    ) {
        for (point, ..) in self.active.drain(..) {
            self.channels[point] = Channels::ZERO;
        }
        let size = board.size();
        for row in 0..size.height() {
            for column in 0..size.width() {
                if let Some(point) = Point::new(column, row)
                    && let Some(rows) = rows_at(point)
                {
                    self.active.push((point, tile_of(size, point), rows));
                }
            }
        }
        self.tiles.clear();
        self.tiles.resize(tile_count(size), (Channels::ZERO, [0.0; _]));
    }

    #[inline(always)]
    pub fn forward(&mut self, rows: &[Channels], head: &[f32], candidates: Bitboard, rounds: bool) {
        for &(point, tile, indices) in &self.active {
            let row = |index: usize| &rows[usize::from(indices[index])].0;
            let mut channels = *row(0);
            for index in 1..4 {
                add_scaled(&mut channels, row(index), 1.0);
            }
            for channel in &mut channels {
                *channel = clip(*channel, 0.0, CHANNEL_LIMIT);
            }
            self.channels[point].0 = channels;
            add_scaled(&mut self.tiles[tile].0.0, &channels, TILE_SCALE);
        }
        let (mut board, mut outputs) = ([0.0; CHANNELS], [0.0; TILE_OUTPUTS]);
        for (input, output) in &mut self.tiles {
            *output = TILE.forward(head, &input.0, 0.0, rounds);
            add_scaled(&mut board, &input.0, BOARD_SCALE);
            add_scaled(&mut outputs, output, 1.0);
        }
        if rounds {
            // The engine drops the sum's last two bits.
            board = rounded(board, LAYER_ONE, -0.375);
        }
        self.pooled[..CHANNELS].copy_from_slice(&board);
        self.pooled[CHANNELS..].copy_from_slice(&outputs);
        self.hidden = FIRST.forward(head, &self.pooled, 0.0, rounds);
        self.second = SECOND.forward(head, &self.hidden, 0.0, rounds);
        self.values = VALUE.sums(head, &self.second);
        self.mix = MIXER.forward(head, &self.hidden, -LIMIT, rounds);
        self.forward_policy(head, candidates, rounds);
    }

    #[inline(always)]
    fn forward_policy(&mut self, head: &[f32], candidates: Bitboard, rounds: bool) {
        self.logits.clear();
        self.filtered.clear();
        let filter = head[FILTER.start..FILTER.end()].as_chunks::<CHANNELS>().0;
        let (weights, biases) = (&filter[..3], &filter[3]);
        for point in candidates {
            let mut stages = [Channels::ZERO; 3];
            for (ring, points) in stages.iter_mut().zip(rings(point)) {
                for neighbour in points {
                    add_scaled(&mut ring.0, &self.channels[neighbour].0, 0.5);
                }
                if rounds {
                    ring.0 = rounded(ring.0, CHANNEL_ONE, 0.25);
                }
            }
            let [straight, diagonal, output] = &mut stages;
            for index in 0..CHANNELS {
                let sum = biases[index]
                    + weights[0][index] * self.channels[point].0[index]
                    + weights[1][index] * straight.0[index]
                    + weights[2][index] * diagonal.0[index];
                output.0[index] = if sum > 0.0 { sum } else { 0.0 };
            }
            self.logits.push((point, dot(&output.0, &self.mix)));
            self.filtered.push(stages);
        }
    }

    /// Adds to the gradients of the rows and the head. `values` and `logits` must have been
    /// replaced by the gradients of the loss with respect to them.
    #[inline(always)]
    pub fn backward(
        &mut self,
        head: &[f32],
        row_gradients: &mut [Channels],
        head_gradient: &mut [f32],
    ) {
        for &(point, ..) in &self.active {
            self.channel_gradients[point] = Channels::ZERO;
        }
        let mix = clipped(self.backward_policy(head, head_gradient), &self.mix, -LIMIT);
        let second = VALUE.backward(head, head_gradient, &self.second, &self.values);
        let mut hidden =
            SECOND.backward(head, head_gradient, &self.hidden, &clipped(second, &self.second, 0.0));
        add_scaled(&mut hidden, &MIXER.backward(head, head_gradient, &self.hidden, &mix), 1.0);
        let pooled =
            FIRST.backward(head, head_gradient, &self.pooled, &clipped(hidden, &self.hidden, 0.0));
        let board: &[f32; CHANNELS] = pooled.first_chunk().expect("the board comes first");
        let outputs: &[f32; TILE_OUTPUTS] = pooled.last_chunk().expect("the tiles come last");
        for (input, output) in &mut self.tiles {
            input.0 = TILE.backward(head, head_gradient, &input.0, &clipped(*outputs, output, 0.0));
            add_scaled(&mut input.0, board, BOARD_SCALE);
        }
        for &(point, tile, rows) in &self.active {
            let (channels, tile) = (&self.channels[point].0, &self.tiles[tile].0.0);
            let mut gradient = self.channel_gradients[point].0;
            for index in 0..CHANNELS {
                let passes = (channels[index] > 0.0) & (channels[index] < CHANNEL_LIMIT);
                let sum = gradient[index] + TILE_SCALE * tile[index];
                gradient[index] = if passes { sum } else { 0.0 };
            }
            for row in rows {
                add_scaled(&mut row_gradients[usize::from(row)].0, &gradient, 1.0);
            }
        }
    }

    /// Returns the gradient of the mix.
    #[inline(always)]
    fn backward_policy(&mut self, head: &[f32], head_gradient: &mut [f32]) -> [f32; CHANNELS] {
        let weights = head[FILTER.start..FILTER.biases()].as_chunks::<CHANNELS>().0;
        let filter_gradient =
            head_gradient[FILTER.start..FILTER.end()].as_chunks_mut::<CHANNELS>().0;
        let mut mix = [0.0; CHANNELS];
        for (&(point, logit), [straight, diagonal, output]) in
            self.logits.iter().zip(&self.filtered)
        {
            add_scaled(&mut mix, &output.0, logit);
            let mut sum = [0.0; CHANNELS];
            for (index, sum) in sum.iter_mut().enumerate() {
                let gradient = logit * self.mix[index];
                *sum = if output.0[index] > 0.0 { gradient } else { 0.0 };
            }
            for (gradient, input) in
                filter_gradient.iter_mut().zip([&self.channels[point], straight, diagonal])
            {
                add_scaled(gradient, &product(&sum, &input.0), 1.0);
            }
            add_scaled(&mut filter_gradient[3], &sum, 1.0);
            add_scaled(&mut self.channel_gradients[point].0, &product(&sum, &weights[0]), 1.0);
            for (points, weights) in rings(point).into_iter().zip(&weights[1..]) {
                let gradient = product(&sum, weights);
                for neighbour in points {
                    add_scaled(&mut self.channel_gradients[neighbour].0, &gradient, 0.5);
                }
            }
        }
        mix
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> Layer<INPUTS, OUTPUTS> {
    #[inline(always)]
    fn sums(self, head: &[f32], input: &[f32; INPUTS]) -> [f32; OUTPUTS] {
        let rows = head[self.start..self.end()].as_chunks::<OUTPUTS>().0;
        let mut sums = rows[INPUTS];
        for (weights, &input) in rows.iter().zip(input) {
            add_scaled(&mut sums, weights, input);
        }
        sums
    }

    #[inline(always)]
    fn forward(
        self,
        head: &[f32],
        input: &[f32; INPUTS],
        least: f32,
        rounds: bool,
    ) -> [f32; OUTPUTS] {
        let mut sums = self.sums(head, input);
        for sum in &mut sums {
            *sum = clip(*sum, least, LIMIT);
        }
        if rounds { rounded(sums, LAYER_ONE, 0.0) } else { sums }
    }

    /// Adds to the layer's gradient, given that of its sums, and returns that of its input.
    #[inline(always)]
    fn backward(
        self,
        head: &[f32],
        head_gradient: &mut [f32],
        input: &[f32; INPUTS],
        sums: &[f32; OUTPUTS],
    ) -> [f32; INPUTS] {
        let rows = head[self.start..self.end()].as_chunks::<OUTPUTS>().0;
        let gradients = head_gradient[self.start..self.end()].as_chunks_mut::<OUTPUTS>().0;
        add_scaled(&mut gradients[INPUTS], sums, 1.0);
        let mut result = [0.0; INPUTS];
        for index in 0..INPUTS {
            // An input of zero was clipped, so its gradient would be stopped anyway.
            if input[index] != 0.0 {
                add_scaled(&mut gradients[index], sums, input[index]);
                result[index] = dot(&rows[index], sums);
            }
        }
        result
    }
}

/// Stops the gradient wherever the output was clipped.
#[inline(always)]
fn clipped<const N: usize>(mut gradient: [f32; N], output: &[f32; N], least: f32) -> [f32; N] {
    for (gradient, &output) in gradient.iter_mut().zip(output) {
        *gradient = if (output > least) & (output < LIMIT) { *gradient } else { 0.0 };
    }
    gradient
}

#[inline(always)]
fn rings(point: Point) -> [[Point; 4]; 2] {
    let ring = |first, second| {
        [point.step(first, -1), point.step(first, 1), point.step(second, -1), point.step(second, 1)]
    };
    [ring(Direction::Row, Direction::Column), ring(Direction::Diagonal, Direction::Antidiagonal)]
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    // Through a copy: once this is inlined, the compiler cannot tell that the two do not overlap.
    let mut result = *sums;
    for index in 0..N {
        result[index] += scale * terms[index];
    }
    *sums = result;
}

/// Rounds to multiples of `1 / one`, after adding `bias` of them.
#[inline(always)]
pub fn rounded<const N: usize>(mut values: [f32; N], one: i32, bias: f32) -> [f32; N] {
    // A float this large has no bits for a fraction. Unlike `round`, this vectorises.
    const SHIFT: f32 = (3 << 22) as f32;
    for value in &mut values {
        *value = (*value * one as f32 + bias + SHIFT - SHIFT) / one as f32;
    }
    values
}

/// As `clamp`, in the form that becomes two vector instructions.
#[inline(always)]
pub fn clip(value: f32, least: f32, most: f32) -> f32 {
    let raised = if value > least { value } else { least };
    if raised < most { raised } else { most }
}

#[inline(always)]
fn product<const N: usize>(left: &[f32; N], right: &[f32; N]) -> [f32; N] {
    let mut result = *left;
    for index in 0..N {
        result[index] *= right[index];
    }
    result
}

/// Sums in eight lanes, since the compiler may not reorder a sum of floats to vectorise it.
#[inline(always)]
fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let products = product(left, right);
    let (chunks, rest) = products.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        add_scaled(&mut lanes, chunk, 1.0);
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    (((a + e) + (c + g)) + ((b + f) + (d + h))) + rest.iter().sum::<f32>()
}
