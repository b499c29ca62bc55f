//! Attention: each token collects information from the tokens before it.
//!
//! A token has a *query*, a *key* and a *value*. Its query is compared with every earlier key.
//! The result is a mix of the earlier values, with more of those whose keys matched better.

use super::math::{LANES, Lanes, ROWS, multiply, softmax};
use super::parallel::vectorised;

/// The keys and values of every token so far, for one head of one layer.
/// Because they are kept, a later step has to read only its new tokens.
#[derive(Clone)]
pub struct Past {
    size: usize,
    /// The keys of 16 tokens side by side, and then those of the next 16.
    keys: Vec<Lanes>,
    /// Each list has 16 of a value's numbers, for one token after another.
    values: Vec<Vec<Lanes>>,
}

impl Past {
    pub fn new(head_size: usize) -> Past {
        Past { size: head_size, keys: Vec::new(), values: vec![Vec::new(); head_size / LANES] }
    }

    /// Stores a token's key and value, and forgets any later tokens.
    pub fn store(&mut self, position: usize, key: &[f32], value: &[f32]) {
        let start = position / LANES * self.size;
        self.keys.resize(start + self.size, [0.0; LANES]);
        for (lanes, number) in self.keys[start..].iter_mut().zip(key) {
            lanes[position % LANES] = *number;
        }

        for (list, lanes) in self.values.iter_mut().zip(value.as_chunks().0) {
            list.truncate(position);
            list.push(*lanes);
        }
    }

    /// Replaces each query with its mix of the first `length` values.
    /// Several queries of a token share one `Past`, so they are handled together.
    pub fn attend(&self, queries: &mut [f32], length: usize) {
        for queries in queries.chunks_mut(ROWS * self.size) {
            let shares = self.shares(queries, length);
            let shares = shares.each_ref().map(|row| &row.as_flattened()[..length]);

            for (part, list) in self.values.iter().enumerate() {
                let mixes = multiply(shares, list);
                for (query, mix) in queries.chunks_mut(self.size).zip(mixes) {
                    query[part * LANES..][..LANES].copy_from_slice(&mix);
                }
            }
        }
    }

    /// For each query, how much of each earlier token to take.
    fn shares(&self, queries: &[f32], length: usize) -> [Vec<Lanes>; ROWS] {
        // With fewer than four queries, the first one fills the empty places.
        let query = |row| queries.chunks(self.size).nth(row).unwrap_or(&queries[..self.size]);
        let queries = std::array::from_fn(query);

        let blocks = length.div_ceil(LANES);
        let mut rows: [Vec<Lanes>; ROWS] = std::array::from_fn(|_| vec![[0.0; LANES]; blocks]);
        for (block, keys) in self.keys.chunks(self.size).take(blocks).enumerate() {
            for (row, scores) in rows.iter_mut().zip(multiply(queries, keys)) {
                row[block] = scores;
            }
        }

        for row in &mut rows {
            // The last block can hold later tokens, and a token must not see those.
            row.as_flattened_mut()[length..].fill(f32::NEG_INFINITY);
            vectorised(
                #[inline(always)]
                || softmax(row),
            );
        }
        rows
    }
}

/// Turns pairs of a head's numbers by angles that grow with the token's position.
/// This is how a query can tell how far back a key is.
pub struct Rotation(Vec<(f32, f32)>);

impl Rotation {
    pub fn new(position: usize, head_size: usize, theta: f32) -> Rotation {
        let speed = |pair| 1.0 / theta.powf((2 * pair) as f32 / head_size as f32);
        let angles = (0..head_size / 2).map(|pair| position as f32 * speed(pair));
        Rotation(angles.map(f32::sin_cos).collect())
    }

    pub fn apply(&self, heads: &mut [f32]) {
        let half = self.0.len();
        for head in heads.chunks_mut(2 * half) {
            let (first, second) = head.split_at_mut(half);
            for ((x, y), (sin, cos)) in first.iter_mut().zip(second).zip(&self.0) {
                (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
            }
        }
    }
}
