//! Arithmetic on lists of numbers, in forms that the compiler turns into vector instructions.

use pulp::{Simd, WithSimd};

/// How many numbers the loops below handle side by side.
pub const LANES: usize = 16;
pub type Lanes = [f32; LANES];

/// How many rows [`multiply`] takes at once. Each number that it loads is used for all of them.
pub const ROWS: usize = 4;

/// Adding this to a small `f32` pushes its fraction out, and leaves the rounded number in its lowest bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// Multiplies each of the rows by 16 columns. `columns[i]` holds the i-th number of each column.
pub fn multiply(rows: [&[f32]; ROWS], columns: &[Lanes]) -> [Lanes; ROWS] {
    pulp::Arch::new().dispatch(Multiply { rows, columns })
}

/// The compiler does not find vector instructions for this loop by itself, so it names them.
struct Multiply<'a> {
    rows: [&'a [f32]; ROWS],
    columns: &'a [Lanes],
}

impl WithSimd for Multiply<'_> {
    type Output = [Lanes; ROWS];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [Lanes; ROWS] {
        let [a, b, c, d] = self.rows;
        let mut sums = [[0.0; LANES]; ROWS];
        for ((((lanes, a), b), c), d) in self.columns.iter().zip(a).zip(b).zip(c).zip(d) {
            let (vectors, _) = S::as_simd_f32s(lanes);
            let factors = [*a, *b, *c, *d];
            for row in 0..ROWS {
                let factor = simd.splat_f32s(factors[row]);
                let (sum, _) = S::as_mut_simd_f32s(&mut sums[row]);
                for part in 0..LANES / S::F32_LANES {
                    sum[part] = simd.mul_add_e_f32s(factor, vectors[part], sum[part]);
                }
            }
        }
        sums
    }
}

/// Scales `numbers` to an average square of 1, and then each number by its own weight.
pub fn normalise(numbers: &mut [f32], weights: &[f32], epsilon: f32) {
    let mut squares = [0.0; LANES];
    for lanes in numbers.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            squares[lane] += lanes[lane] * lanes[lane];
        }
    }
    let average = squares.iter().sum::<f32>() / numbers.len() as f32;
    let scale = 1.0 / (average + epsilon).sqrt();

    for (number, weight) in numbers.iter_mut().zip(weights) {
        *number *= scale * weight;
    }
}

/// Turns scores into shares that add up to 1. A higher score gets a much larger share.
#[inline(always)]
pub fn softmax(scores: &mut [Lanes]) {
    let mut highest = [f32::MIN; LANES];
    for lanes in scores.iter() {
        for lane in 0..LANES {
            highest[lane] = if lanes[lane] > highest[lane] { lanes[lane] } else { highest[lane] };
        }
    }
    let highest = highest.into_iter().fold(f32::MIN, f32::max);

    for score in scores.as_flattened_mut() {
        *score = exp(*score - highest);
    }

    let mut totals = [0.0; LANES];
    for lanes in scores.iter() {
        for lane in 0..LANES {
            totals[lane] += lanes[lane];
        }
    }
    let scale = 1.0 / totals.iter().sum::<f32>();
    for score in scores.as_flattened_mut() {
        *score *= scale;
    }
}

/// Nearly 0 for a negative number, and nearly the number itself for a positive one.
#[inline(always)]
pub fn silu(number: f32) -> f32 {
    number / (1.0 + exp(-number))
}

/// `f32::exp` calls the system's library for one number at a time, which is ten times slower.
#[inline(always)]
fn exp(power: f32) -> f32 {
    // Beyond these limits, a share is 0 or 1 for our purposes.
    let power = power.clamp(-60.0, 60.0);

    // e^power is 2^whole times e^rest, with a small rest.
    let shifted = power.mul_add(std::f32::consts::LOG2_E, ROUNDER);
    let whole = shifted - ROUNDER;
    let rest = whole.mul_add(-std::f32::consts::LN_2, power);
    let two_to_the_whole = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);

    // The first terms of the series 1 + x + x²/2 + x³/6 + …
    let mut series: f32 = 1.0 / 720.0;
    for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, term);
    }
    series * two_to_the_whole
}

#[test]
fn exp_agrees_with_the_standard_library() {
    for step in -6000..=6000 {
        let power = step as f32 / 100.0;
        assert!((exp(power) / power.exp() - 1.0).abs() < 1e-6, "{power}");
    }
    assert!(exp(f32::NEG_INFINITY) < 1e-25);
}
