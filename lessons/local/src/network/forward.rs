//! The forward pass: from tokens to a score for each possible next token.
//!
//! Each token becomes a list of numbers, its *state*. Each layer adds two things to the state:
//! what attention collects from earlier tokens, and what a small network makes of the state alone.
//! The states of several tokens lie one after another in one `Vec`.

use super::Network;
use super::attention::{Past, Rotation};
use super::config::Config;
use super::math::{normalise, silu};
use super::matrix::{Matrix, Precision};
use super::parallel::{for_each, vectorised};
use super::weights::Weights;
use crate::Result;
use std::path::Path;

pub struct Granite {
    config: Config,
    /// One row for each token of the vocabulary.
    embedding: Matrix,
    layers: Vec<Layer>,
    last_norm: Vec<f32>,
}

struct Layer {
    attention_norm: Vec<f32>,
    query_key_value: Matrix,
    attention_output: Matrix,
    past: Vec<Past>,
    feed_norm: Vec<f32>,
    feed_input: Matrix,
    feed_output: Matrix,
}

impl Network for Granite {
    fn read(&mut self, start: usize, tokens: &[u32]) -> Result<Vec<f32>> {
        let config = &self.config;
        let mut states = self.embedding.rows(tokens)?;
        scale(&mut states, config.embedding_multiplier);

        let rotation = |position| Rotation::new(position, config.head_size(), config.rope_theta);
        let rotations: Vec<Rotation> = (start..start + tokens.len()).map(rotation).collect();

        for layer in &mut self.layers {
            let collected = layer.attend(config, &states, start, &rotations)?;
            add(&mut states, &collected, config.residual_multiplier);

            let computed = layer.feed_forward(config, &states)?;
            add(&mut states, &computed, config.residual_multiplier);
        }

        // A token scores highly if its row is like the last token's state.
        let last = &states[states.len() - config.hidden_size..];
        let mut scores = self.embedding.times(normalised(config, last, &self.last_norm))?;
        scale(&mut scores, 1.0 / config.logits_scaling);
        Ok(scores)
    }
}

impl Layer {
    fn attend(
        &mut self,
        config: &Config,
        states: &[f32],
        start: usize,
        rotations: &[Rotation],
    ) -> Result<Vec<f32>> {
        let inputs = normalised(config, states, &self.attention_norm);
        let mut projected = self.query_key_value.times(inputs)?;

        // Store each token's keys and values, and keep its queries.
        let mut queries = Vec::with_capacity(states.len());
        let each_token = projected.chunks_mut(config.hidden_size + 2 * config.keys_size());
        for (index, token) in each_token.enumerate() {
            let (rotated, values) = token.split_at_mut(config.hidden_size + config.keys_size());
            rotations[index].apply(rotated);
            let (query, keys) = rotated.split_at(config.hidden_size);
            queries.extend_from_slice(query);

            let heads = keys.chunks(config.head_size()).zip(values.chunks(config.head_size()));
            for (past, (key, value)) in self.past.iter_mut().zip(heads) {
                past.store(start + index, key, value);
            }
        }
        scale(&mut queries, config.attention_multiplier);

        // A token sees itself and all that came before it.
        let heads = self.past.len();
        for_each(queries.chunks_mut(config.hidden_size / heads).enumerate(), |(index, group)| {
            let (past, length) = (&self.past[index % heads], start + index / heads + 1);
            past.attend(group, length);
        });
        self.attention_output.times(queries)
    }

    fn feed_forward(&self, config: &Config, states: &[f32]) -> Result<Vec<f32>> {
        let both = self.feed_input.times(normalised(config, states, &self.feed_norm))?;

        // The first half of a token's numbers decides how much of the second half passes.
        let half = config.shared_intermediate_size;
        let mut passed = vec![0.0; both.len() / 2];
        vectorised(
            #[inline(always)]
            || {
                for (results, token) in passed.chunks_mut(half).zip(both.chunks(2 * half)) {
                    let (gates, numbers) = token.split_at(half);
                    for ((result, gate), number) in results.iter_mut().zip(gates).zip(numbers) {
                        *result = silu(*gate) * number;
                    }
                }
            },
        );
        self.feed_output.times(passed)
    }
}

fn normalised(config: &Config, states: &[f32], weights: &[f32]) -> Vec<f32> {
    let mut states = states.to_vec();
    for state in states.chunks_mut(config.hidden_size) {
        normalise(state, weights, config.rms_norm_eps);
    }
    states
}

fn scale(numbers: &mut [f32], factor: f32) {
    for number in numbers {
        *number *= factor;
    }
}

fn add(states: &mut [f32], changes: &[f32], factor: f32) {
    for (number, change) in states.iter_mut().zip(changes) {
        *number += change * factor;
    }
}

impl Granite {
    pub fn load(folder: &Path, precision: Precision) -> Result<Granite> {
        let config = Config::read(folder)?;
        let weights = Weights::open(folder)?;
        let width = config.hidden_size;

        let bytes = weights.bytes("model.embed_tokens.weight", &[config.vocab_size, width])?;
        let embedding = Matrix::new(bytes, width, precision)?;
        let last_norm = weights.vector("model.norm.weight", width)?;

        let mut layers = Vec::new();
        for number in 0..config.num_hidden_layers {
            layers.push(Layer::load(&config, &weights, number, precision)?);
        }
        Ok(Granite { config, embedding, layers, last_norm })
    }
}

impl Layer {
    fn load(config: &Config, file: &Weights, number: usize, precision: Precision) -> Result<Layer> {
        let name = |part: &str| format!("model.layers.{number}.{part}.weight");
        let matrix = |part: &str, height, width| {
            Matrix::new(file.bytes(&name(part), &[height, width])?, width, precision)
        };
        let (width, inner) = (config.hidden_size, config.shared_intermediate_size);

        // These three take the same input, so one multiplication does for all of them.
        let joined = [
            file.bytes(&name("self_attn.q_proj"), &[width, width])?,
            file.bytes(&name("self_attn.k_proj"), &[config.keys_size(), width])?,
            file.bytes(&name("self_attn.v_proj"), &[config.keys_size(), width])?,
        ];

        Ok(Layer {
            attention_norm: file.vector(&name("input_layernorm"), width)?,
            query_key_value: Matrix::new(joined.concat(), width, precision)?,
            attention_output: matrix("self_attn.o_proj", width, width)?,
            past: vec![Past::new(config.head_size()); config.num_key_value_heads],
            feed_norm: file.vector(&name("post_attention_layernorm"), width)?,
            feed_input: matrix("shared_mlp.input_linear", 2 * inner, width)?,
            feed_output: matrix("shared_mlp.output_linear", width, inner)?,
        })
    }
}
