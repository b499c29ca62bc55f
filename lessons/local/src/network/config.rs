//! The network's sizes and constants, from the model's `config.json`.

use crate::{Result, about, read_json};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

#[derive(Clone, Deserialize)]
pub struct Config {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub shared_intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub num_key_value_heads: usize,
    pub max_position_embeddings: usize,
    pub eos_token_id: u32,
    pub embedding_multiplier: f32,
    pub attention_multiplier: f32,
    pub residual_multiplier: f32,
    pub logits_scaling: f32,
    pub rms_norm_eps: f32,
    pub rope_theta: f32,
}

impl Config {
    /// Refuses a model of another design, which would load and then write nonsense.
    pub fn read(folder: &Path) -> Result<Config> {
        let path = folder.join("config.json");
        let fields: Value = read_json(&path)?;
        if let Some(field) = unsupported_field(&fields) {
            return Err(format!(
                "this program runs only the Granite 4.0 models with no `-h-` in their names. \
                This model has a different `{field}` in its config.json"
            )
            .into());
        }

        let config: Config = serde_json::from_value(fields).map_err(|error| about(&path, error))?;
        if !config.sizes_fit() {
            return Err(about(&path, "this program cannot run a model with these sizes"));
        }
        Ok(config)
    }

    /// How many numbers one attention head works on.
    pub fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }

    /// How many numbers one token's keys take in one layer. Its values take as many.
    pub fn keys_size(&self) -> usize {
        self.head_size() * self.num_key_value_heads
    }

    /// The arithmetic works on whole blocks of 32 numbers.
    fn sizes_fit(&self) -> bool {
        let sizes = [self.hidden_size, self.shared_intermediate_size, self.vocab_size];
        sizes.iter().all(|size| *size > 0 && size.is_multiple_of(32))
            && self.hidden_size.is_multiple_of(self.num_attention_heads.saturating_mul(32))
            && self.num_attention_heads.is_multiple_of(self.num_key_value_heads)
    }
}

fn unsupported_field(fields: &Value) -> Option<&'static str> {
    let supported = [
        ("model_type", json!("granitemoehybrid")),
        ("num_local_experts", json!(0)),
        ("position_embedding_type", json!("rope")),
        ("rope_scaling", Value::Null),
        ("hidden_act", json!("silu")),
        ("attention_bias", json!(false)),
        ("tie_word_embeddings", json!(true)),
    ];
    for (field, value) in supported {
        if fields[field] != value {
            return Some(field);
        }
    }

    let layers = fields["layer_types"].as_array();
    let only_attention = layers.is_some_and(|all| all.iter().all(|kind| kind == "attention"));
    if only_attention { None } else { Some("layer_types") }
}
