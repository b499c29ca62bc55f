//! Multiplies by 8-bit weights on Intel and AMD processors, where candle's own code is slow.
//!
//! One instruction multiplies four bytes of input by four bytes of each of 8 or 16 rows.
//! So the weights are stored in *tiles*, in just the order that this instruction reads them.

// Calling a function that needs special instructions is `unsafe`, and so is viewing bytes as a vector.
#![allow(unsafe_code)]

use super::blocks::{self, BLOCK, Block};
use super::math::{LANES, Lanes};
use super::parallel::{for_each, vectorised};
use half::f16;
use std::arch::x86_64::*;
use std::mem::transmute;

/// Proof that this processor has certain instructions: only `available` makes one.
#[derive(Clone, Copy)]
pub struct Instructions {
    avx512: bool,
}

impl Instructions {
    /// The best comes first.
    pub fn available() -> Vec<Instructions> {
        let avx2 = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c");
        let avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");

        let choices =
            [(avx512, Instructions { avx512: true }), (avx2, Instructions { avx512: false })];
        choices.into_iter().filter(|(is_there, _)| *is_there).map(|(_, choice)| choice).collect()
    }
}

/// One block from each of 16 rows.
#[derive(Clone, Default)]
#[repr(C, align(32))]
struct Tile {
    scales: [f16; LANES],
    /// The first four bytes of each row, then the next four of each row, and so on.
    steps: [[[i8; 4]; LANES]; BLOCK / 4],
}

/// A block of one token's input.
#[derive(Clone, Copy, Default)]
struct Input {
    scale: f32,
    fours: [i32; BLOCK / 4],
    /// Undoes the 128 that the AVX-512 code adds to each weight.
    correction: i32,
}

pub struct Tiles {
    instructions: Instructions,
    blocks_in_a_row: usize,
    /// The tiles of the first 16 rows, which are one *strip*, and then those of the next 16.
    tiles: Vec<Tile>,
}

/// A strip is multiplied by this many tokens at once, so each weight is loaded less often.
const TOKENS: usize = 4;
/// A core takes this many strips at a time.
const STRIPS: usize = 8;

impl Tiles {
    pub fn new(bytes: &[u8], width: usize, instructions: Instructions) -> Tiles {
        let blocks_in_a_row = width / BLOCK;
        let mut tiles = vec![Tile::default(); bytes.len() / 2 / BLOCK / LANES];

        let strips = tiles.chunks_mut(blocks_in_a_row).zip(bytes.chunks(2 * width * LANES));
        for_each(strips, |(strip, bytes)| {
            for (row, blocks) in blocks::from_file(bytes).chunks(blocks_in_a_row).enumerate() {
                for (tile, block) in strip.iter_mut().zip(blocks) {
                    tile.scales[row] = f16::from_f32_const(block.scale);
                    for (step, four) in tile.steps.iter_mut().zip(block.bytes.as_chunks().0) {
                        step[row] = *four;
                    }
                }
            }
        });
        Tiles { instructions, blocks_in_a_row, tiles }
    }

    pub fn row(&self, row: usize) -> Vec<f32> {
        let mut weights = Vec::new();
        for tile in &self.tiles[row / LANES * self.blocks_in_a_row..][..self.blocks_in_a_row] {
            let scale = tile.scales[row % LANES].to_f32();
            let bytes = tile.steps.iter().flat_map(|step| step[row % LANES]);
            weights.extend(bytes.map(|byte| scale * f32::from(byte)));
        }
        weights
    }

    pub fn times(&self, inputs: &[f32]) -> Vec<f32> {
        let inputs = quantise(inputs);
        let tokens: Vec<&[Input]> = inputs.chunks(self.blocks_in_a_row).collect();
        let strips = self.tiles.len() / self.blocks_in_a_row;

        let mut by_strip = vec![[0.0; LANES]; strips * tokens.len()];
        let shares = self.tiles.chunks(STRIPS * self.blocks_in_a_row);
        for_each(shares.zip(by_strip.chunks_mut(STRIPS * tokens.len())), |(tiles, results)| {
            let strips = tiles.chunks(self.blocks_in_a_row);
            for (strip, results) in strips.zip(results.chunks_mut(tokens.len())) {
                self.strip_times(strip, &tokens, results);
            }
        });

        let mut by_token = Vec::with_capacity(by_strip.len());
        for token in 0..tokens.len() {
            by_token.extend(by_strip[token..].iter().step_by(tokens.len()));
        }
        Vec::<Lanes>::into_flattened(by_token)
    }

    fn strip_times(&self, strip: &[Tile], tokens: &[&[Input]], results: &mut [Lanes]) {
        let (groups, singles) = tokens.as_chunks::<TOKENS>();
        let (group_results, single_results) = results.as_chunks_mut::<TOKENS>();
        for (group, results) in groups.iter().zip(group_results) {
            *results = self.multiply(strip, *group);
        }
        for (token, result) in singles.iter().zip(single_results) {
            [*result] = self.multiply(strip, [token]);
        }
    }

    fn multiply<const N: usize>(&self, strip: &[Tile], tokens: [&[Input]; N]) -> [Lanes; N] {
        // SAFETY: `Instructions::available` found what each of these functions needs.
        match self.instructions.avx512 {
            true => unsafe { with_avx512(strip, tokens) },
            false => unsafe { with_avx2(strip, tokens) },
        }
    }
}

fn quantise(numbers: &[f32]) -> Vec<Input> {
    let mut inputs = vec![Input::default(); numbers.len() / BLOCK];
    vectorised(
        #[inline(always)]
        || {
            for (input, numbers) in inputs.iter_mut().zip(numbers.as_chunks().0) {
                let Block { scale, bytes } = Block::new(numbers);
                let sum: i32 = bytes.iter().map(|byte| i32::from(*byte)).sum();
                *input = Input { scale, fours: pulp::cast(bytes), correction: -128 * sum };
            }
        },
    );
    inputs
}

/// While the model writes, it mostly waits for memory. This asks for a later tile in advance.
#[target_feature(enable = "sse")]
fn prefetch_after(tile: &Tile) {
    let later = std::ptr::from_ref(tile).wrapping_add(6).cast::<i8>();
    for line in 0..size_of::<Tile>().div_ceil(64) {
        _mm_prefetch::<_MM_HINT_T0>(later.wrapping_add(64 * line));
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn with_avx512<const N: usize>(strip: &[Tile], tokens: [&[Input]; N]) -> [Lanes; N] {
    let mut totals = [_mm512_setzero_ps(); N];
    for (index, tile) in strip.iter().enumerate() {
        prefetch_after(tile);
        // SAFETY, here and below: both types have the same size, and any bits are valid for both.
        let steps: [__m512i; BLOCK / 4] = unsafe { transmute(tile.steps) };
        let scales: __m256i = unsafe { transmute(tile.scales) };
        let scales = _mm512_cvtph_ps(scales);

        for (total, token) in totals.iter_mut().zip(tokens) {
            let input = &token[index];
            let mut sum = _mm512_set1_epi32(input.correction);
            for (weights, four) in steps.iter().zip(&input.fours) {
                // The instruction wants one side without a sign. Flipping the top bit adds 128.
                let unsigned = _mm512_xor_si512(*weights, _mm512_set1_epi8(i8::MIN));
                sum = _mm512_dpbusd_epi32(sum, unsigned, _mm512_set1_epi32(*four));
            }
            let scale = _mm512_mul_ps(scales, _mm512_set1_ps(input.scale));
            *total = _mm512_fmadd_ps(_mm512_cvtepi32_ps(sum), scale, *total);
        }
    }
    totals.map(|total| unsafe { transmute::<__m512, Lanes>(total) })
}

/// These vectors are half as long, so a tile is done in two halves of 8 rows.
#[target_feature(enable = "avx2,fma,f16c")]
fn with_avx2<const N: usize>(strip: &[Tile], tokens: [&[Input]; N]) -> [Lanes; N] {
    let mut totals = [[_mm256_setzero_ps(); 2]; N];
    for (index, tile) in strip.iter().enumerate() {
        prefetch_after(tile);
        let steps: [[__m256i; 2]; BLOCK / 4] = unsafe { transmute(tile.steps) };
        let scales: [__m128i; 2] = unsafe { transmute(tile.scales) };

        for (total, token) in totals.iter_mut().zip(tokens) {
            let input = &token[index];
            let mut sums = [_mm256_setzero_si256(); 2];
            for (halves, four) in steps.iter().zip(&input.fours) {
                // The instruction wants one side without a sign, so the sign moves to the weights.
                let four = _mm256_set1_epi32(*four);
                let unsigned = _mm256_abs_epi8(four);
                for (sum, weights) in sums.iter_mut().zip(halves) {
                    let pairs = _mm256_maddubs_epi16(unsigned, _mm256_sign_epi8(*weights, four));
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
            for half in 0..2 {
                let scale =
                    _mm256_mul_ps(_mm256_cvtph_ps(scales[half]), _mm256_set1_ps(input.scale));
                total[half] = _mm256_fmadd_ps(_mm256_cvtepi32_ps(sums[half]), scale, total[half]);
            }
        }
    }
    totals.map(|total| unsafe { transmute::<[__m256; 2], Lanes>(total) })
}
