//! A matrix of weights. Multiplying by these is nearly all of the model's work.

use super::parallel::{for_each, vectorised};
use super::weights::{number, numbers};
use crate::Result;
use candle_core::quantized::{GgmlDType, QStorage, QTensor};
use candle_core::{Device, Tensor};

#[derive(Clone, Copy)]
pub enum Precision {
    /// One byte for each weight. This is called *quantising*, and makes the model small and fast.
    EightBits,
    /// The weights as published. It is slow, and is for comparing with other programs.
    Full,
}

pub struct Matrix {
    width: usize,
    rows: Rows,
}

enum Rows {
    EightBits(QTensor),
    Full(Vec<f32>),
}

/// This many weights share one scale.
const BLOCK: usize = 32;

impl Matrix {
    /// `bytes` holds rows of `width` weights, as they are in the model's file.
    pub fn new(bytes: Vec<u8>, width: usize, precision: Precision) -> Result<Matrix> {
        let rows = match precision {
            Precision::Full => Rows::Full(numbers(&bytes)),
            Precision::EightBits => {
                let height = bytes.len() / 2 / width;
                let blocks = quantise(bytes);
                let storage = QStorage::from_data(blocks.into(), &Device::Cpu, GgmlDType::Q8_0)?;
                Rows::EightBits(QTensor::new(storage, (height, width))?)
            }
        };
        Ok(Matrix { width, rows })
    }

    /// The rows with these numbers, one after another.
    pub fn rows(&self, wanted: &[u32]) -> Result<Vec<f32>> {
        match &self.rows {
            Rows::EightBits(rows) => {
                let wanted = Tensor::new(wanted, &Device::Cpu)?;
                Ok(rows.embedding(&wanted)?.flatten_all()?.to_vec1()?)
            }
            Rows::Full(rows) => {
                let row = |index: &u32| &rows[*index as usize * self.width..][..self.width];
                Ok(wanted.iter().flat_map(row).copied().collect())
            }
        }
    }

    /// `inputs` has `width` numbers for each token. The result has one number for each row and token.
    pub fn times(&self, inputs: Vec<f32>) -> Result<Vec<f32>> {
        let tokens = inputs.len() / self.width;
        match &self.rows {
            Rows::EightBits(rows) => {
                let inputs = Tensor::from_vec(inputs, (tokens, self.width), &Device::Cpu)?;
                Ok(inputs.apply_op1_no_bwd(rows)?.flatten_all()?.to_vec1()?)
            }
            Rows::Full(rows) => {
                let height = rows.len() / self.width;
                let mut outputs = vec![0.0; tokens * height];
                let each_token = outputs.chunks_mut(height).zip(inputs.chunks(self.width));
                for_each(each_token, |(output, input)| {
                    for (result, row) in output.iter_mut().zip(rows.chunks(self.width)) {
                        *result = dot(row, input);
                    }
                });
                Ok(outputs)
            }
        }
    }
}

fn dot(first: &[f32], second: &[f32]) -> f32 {
    let mut sums = [0.0; BLOCK];
    for (first, second) in first.as_chunks::<BLOCK>().0.iter().zip(second.as_chunks::<BLOCK>().0) {
        for lane in 0..BLOCK {
            sums[lane] += first[lane] * second[lane];
        }
    }
    sums.iter().sum()
}

/// The format named Q8_0: for each block a scale, and then each weight as a multiple of that scale.
fn quantise(bytes: Vec<u8>) -> Vec<u8> {
    let blocks = bytes.as_chunks::<2>().0.as_chunks::<BLOCK>().0;
    let mut packed = vec![[0; 2 + BLOCK]; blocks.len()];
    vectorised(
        #[inline(always)]
        || {
            for (block, packed) in blocks.iter().zip(&mut packed) {
                let weights = block.map(number);
                let scale = weights.iter().fold(0.0, |most, weight| weight.abs().max(most)) / 127.0;
                packed[..2].copy_from_slice(&half::f16::from_f32(scale).to_le_bytes());
                let inverse = 1.0 / scale;
                for (byte, weight) in packed[2..].iter_mut().zip(weights) {
                    *byte = (weight * inverse).round() as i8 as u8;
                }
            }
        },
    );
    packed.into_flattened()
}
