//! A matrix of weights. Multiplying by these is nearly all of the model's work.

use super::blocks::{self, BLOCK};
use super::parallel::for_each;
use super::weights::numbers;
#[cfg(target_arch = "x86_64")]
use super::x86::{Instructions, Tiles};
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
    #[cfg(target_arch = "x86_64")]
    X86(Tiles),
    Candle(QTensor),
    Full(Vec<f32>),
}

impl Matrix {
    /// `bytes` holds rows of `width` weights, as they are in the model's file.
    pub fn new(bytes: Vec<u8>, width: usize, precision: Precision) -> Result<Matrix> {
        let rows = match precision {
            Precision::Full => Rows::Full(numbers(&bytes)),
            #[cfg(target_arch = "x86_64")]
            Precision::EightBits if let Some(best) = Instructions::available().first() => {
                Rows::X86(Tiles::new(&bytes, width, *best))
            }
            Precision::EightBits => for_candle(bytes, width)?,
        };
        Ok(Matrix { width, rows })
    }

    /// The rows with these numbers, one after another.
    pub fn rows(&self, wanted: &[u32]) -> Result<Vec<f32>> {
        match &self.rows {
            #[cfg(target_arch = "x86_64")]
            Rows::X86(tiles) => {
                Ok(wanted.iter().flat_map(|row| tiles.row(*row as usize)).collect())
            }
            Rows::Candle(rows) => {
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
            #[cfg(target_arch = "x86_64")]
            Rows::X86(tiles) => Ok(tiles.times(&inputs)),
            Rows::Candle(rows) => {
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

/// For every other processor, such as Apple's. candle finds their vector instructions by itself.
fn for_candle(bytes: Vec<u8>, width: usize) -> Result<Rows> {
    let height = bytes.len() / 2 / width;
    let mut packed = Vec::new();
    for block in bytes.chunks(2 * width).flat_map(blocks::from_file) {
        packed.extend(half::f16::from_f32(block.scale).to_le_bytes());
        packed.extend(block.bytes.map(i8::cast_unsigned));
    }
    drop(bytes);
    let storage = QStorage::from_data(packed.into(), &Device::Cpu, GgmlDType::Q8_0)?;
    Ok(Rows::Candle(QTensor::new(storage, (height, width))?))
}

#[test]
fn every_way_to_multiply_agrees_with_the_full_weights() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut numbers = |count| Vec::from_iter((0..count).map(|_| random.f32() * 2.0 - 1.0));
    let (height, width) = (160, 256);
    let mut weights = numbers(height * width);
    weights[..BLOCK].fill(0.0);
    let upper_half = |weight: &f32| ((weight.to_bits() >> 16) as u16).to_le_bytes();
    let bytes: Vec<u8> = weights.iter().flat_map(upper_half).collect();

    let full = Matrix::new(bytes.clone(), width, Precision::Full).unwrap();
    let mut ways = Vec::from([for_candle(bytes.clone(), width).unwrap()]);
    #[cfg(target_arch = "x86_64")]
    for instructions in Instructions::available() {
        ways.push(Rows::X86(Tiles::new(&bytes, width, instructions)));
    }

    let assert_near = |got: Result<Vec<f32>>, wanted: Result<Vec<f32>>, limit: f32| {
        let (got, wanted) = (got.unwrap(), wanted.unwrap());
        assert_eq!(got.len(), wanted.len());
        assert!(got.iter().zip(&wanted).all(|(got, wanted)| (got - wanted).abs() < limit));
    };
    for rows in ways {
        let matrix = Matrix { width, rows };
        assert_near(matrix.rows(&[0, 159, 17]), full.rows(&[0, 159, 17]), 0.005);
        for tokens in [1, 4, 7] {
            // A result is about 5 in size, so a weight in the wrong place is far past this limit.
            let inputs = numbers(tokens * width);
            assert_near(matrix.times(inputs.clone()), full.times(inputs), 0.15);
        }
    }
}
