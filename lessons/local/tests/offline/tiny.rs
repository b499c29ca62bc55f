//! A model of Granite's design with random weights. Each byte is one token.

use safetensors::tensor::{Dtype, TensorView};
use serde_json::{Value, json};
use std::{fs, path::Path};
use tempfile::TempDir;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

pub const VOCABULARY: usize = 288;
pub const END: u32 = 256;
pub const CONTEXT: usize = 600;

const TEMPLATE: &str = "{% for tool in tools %}{{ tool | tojson }}{% endfor %}\
    {% for message in messages %}{{ message.role }}: {{ message.content }}\
    {% for call in message.tool_calls %}{{ call.function | tojson }}{% endfor %}<|end|>\
    {% endfor %}assistant: ";

pub fn model() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("config.json"), config().to_string()).unwrap();
    fs::write(folder.path().join("tokenizer.json"), tokenizer().to_string()).unwrap();
    fs::write(folder.path().join("chat_template.jinja"), TEMPLATE).unwrap();
    write_weights(&folder.path().join("model.safetensors"), |_| true);
    folder
}

/// The same model with its weights in two files, as larger models have them.
pub fn model_in_parts() -> TempDir {
    let folder = model();
    let path = |name| folder.path().join(name);
    fs::remove_file(path("model.safetensors")).unwrap();
    write_weights(&path("1.safetensors"), |name| name.contains("attn"));
    write_weights(&path("2.safetensors"), |name| !name.contains("attn"));
    let index = json!({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}});
    fs::write(path("model.safetensors.index.json"), index.to_string()).unwrap();
    folder
}

/// Five heads share one key, which is not a multiple of the four that attention takes at once.
pub fn config() -> Value {
    json!({
        "model_type": "granitemoehybrid", "layer_types": ["attention", "attention"],
        "num_local_experts": 0, "position_embedding_type": "rope", "hidden_act": "silu",
        "attention_bias": false, "tie_word_embeddings": true,
        "vocab_size": VOCABULARY, "hidden_size": 160, "shared_intermediate_size": 64,
        "num_hidden_layers": 2, "num_attention_heads": 5, "num_key_value_heads": 1,
        "max_position_embeddings": CONTEXT, "eos_token_id": END,
        "embedding_multiplier": 2, "attention_multiplier": 0.2, "residual_multiplier": 0.5,
        "logits_scaling": 4, "rms_norm_eps": 1e-5, "rope_theta": 10000,
    })
}

fn tokenizer() -> Value {
    let mut alphabet = Vec::from_iter(ByteLevel::alphabet());
    alphabet.sort();
    let vocabulary = alphabet.iter().zip(0..).map(|(letter, id)| (letter.to_string(), json!(id)));
    json!({
        "added_tokens": [{
            "id": END, "content": "<|end|>", "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        }],
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": false},
        "model": {"type": "BPE", "vocab": Value::Object(vocabulary.collect()), "merges": []},
    })
}

fn write_weights(path: &Path, is_wanted: fn(&str) -> bool) {
    let mut shapes = vec![("embed_tokens".to_string(), vec![VOCABULARY, 160])];
    shapes.push(("norm".to_string(), vec![160]));
    for layer in 0..2 {
        let parts = [
            ("input_layernorm", vec![160]),
            ("post_attention_layernorm", vec![160]),
            ("self_attn.q_proj", vec![160, 160]),
            ("self_attn.k_proj", vec![32, 160]),
            ("self_attn.v_proj", vec![32, 160]),
            ("self_attn.o_proj", vec![160, 160]),
            ("shared_mlp.input_linear", vec![128, 160]),
            ("shared_mlp.output_linear", vec![160, 64]),
        ];
        shapes.extend(parts.map(|(part, shape)| (format!("layers.{layer}.{part}"), shape)));
    }

    let mut random = fastrand::Rng::with_seed(7);
    let mut arrays = Vec::new();
    for (name, shape) in shapes {
        let weight = |_| half::bf16::from_f32(random.f32() - 0.5).to_le_bytes();
        let bytes: Vec<u8> = (0..shape.iter().product::<usize>()).flat_map(weight).collect();
        arrays.push((format!("model.{name}.weight"), shape, bytes));
    }
    let views = arrays.iter().filter(|(name, ..)| is_wanted(name)).map(|(name, shape, bytes)| {
        (name, TensorView::new(Dtype::BF16, shape.clone(), bytes).unwrap())
    });
    fs::write(path, safetensors::serialize(views, None).unwrap()).unwrap();
}
