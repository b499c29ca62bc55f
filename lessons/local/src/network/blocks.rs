//! Quantising: numbers as single bytes, with one scale for each block of 32. Its usual name is Q8_0.

use super::parallel::vectorised;
use super::weights::number;

pub const BLOCK: usize = 32;

/// Stands for the numbers `scale * bytes[i]`.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub scale: f32,
    pub bytes: [i8; BLOCK],
}

impl Block {
    #[inline(always)]
    pub fn new(numbers: &[f32; BLOCK]) -> Block {
        // Positive numbers are in the same order as their bits, and bits are quicker to compare.
        let mut largest = 0;
        for number in numbers {
            largest = number.abs().to_bits().max(largest);
        }
        let scale = f32::from_bits(largest) / 127.0;
        let inverse = if scale < f32::MIN_POSITIVE { 0.0 } else { 1.0 / scale };

        let mut bytes = [0; BLOCK];
        for (byte, number) in bytes.iter_mut().zip(numbers) {
            *byte = (number * inverse + super::math::ROUNDER).to_bits() as i8;
        }
        Block { scale, bytes }
    }
}

/// Quantises weights, as they are in the model's file.
pub fn from_file(bytes: &[u8]) -> Vec<Block> {
    let groups = bytes.as_chunks::<2>().0.as_chunks::<BLOCK>().0;
    let mut blocks = vec![Block::default(); groups.len()];
    vectorised(
        #[inline(always)]
        || {
            for (block, group) in blocks.iter_mut().zip(groups) {
                let mut weights = [0.0; BLOCK];
                for (weight, bytes) in weights.iter_mut().zip(group) {
                    *weight = number(*bytes);
                }
                *block = Block::new(&weights);
            }
        },
    );
    blocks
}
