//! The arithmetic, and what is refused before it starts.

use crate::tiny;
use miniagent_local::network::{Granite, Network, Precision};
use miniagent_local::text::sampler::Sampler;
use serde_json::json;
use std::{fs, path::Path};

fn load(folder: &Path) -> Granite {
    Granite::load(folder, Precision::EightBits).unwrap()
}

fn error_of(folder: &Path) -> String {
    Granite::load(folder, Precision::EightBits).err().expect("it loaded").to_string()
}

#[test]
fn scores_depend_on_the_tokens_alone_and_not_on_how_they_were_read() {
    let folder = tiny::model();
    let tokens: Vec<u32> = (0..41).map(|index| index * 7).collect();
    let at_once = load(folder.path()).read(0, &tokens).unwrap();

    // First a longer text with the same beginning, and then the rest one token at a time.
    let mut network = load(folder.path());
    let other = network.read(0, &[&tokens[..19], &[5; 40], &tokens[40..]].concat()).unwrap();
    let mut scores = Vec::new();
    for (position, token) in tokens.iter().enumerate().skip(19) {
        scores = network.read(position, &[*token]).unwrap();
    }

    let near = |scores: &[f32]| scores.iter().zip(&at_once).all(|(a, b)| (a - b).abs() < 0.02);
    assert!(near(&scores));
    assert!(!near(&other), "earlier tokens must matter");
}

#[test]
fn weights_in_several_files_give_the_same_scores() {
    let whole = load(tiny::model().path()).read(0, &[1, 2, 3]).unwrap();
    assert_eq!(load(tiny::model_in_parts().path()).read(0, &[1, 2, 3]).unwrap(), whole);
}

#[test]
fn a_config_that_we_cannot_follow_is_refused_with_its_cause() {
    let folder = tiny::model();
    for (field, value, words) in [
        ("model_type", json!("llama"), "`model_type`"),
        ("layer_types", json!(["mamba", "attention"]), "`layer_types`"),
        ("num_attention_heads", json!(0), "these sizes"),
        ("num_key_value_heads", json!(0), "these sizes"),
        ("num_hidden_layers", json!(3), "lack model.layers.2"),
        ("shared_intermediate_size", json!(32), "not BF16 [64, 160]"),
    ] {
        let mut config = tiny::config();
        config[field] = value;
        fs::write(folder.path().join("config.json"), config.to_string()).unwrap();
        assert!(error_of(folder.path()).contains(words), "{}", error_of(folder.path()));
    }
}

#[test]
fn weights_that_are_cut_short_or_are_no_weights_are_named_as_damaged() {
    let folder = tiny::model();
    let path = folder.path().join("model.safetensors");
    let whole = fs::read(&path).unwrap();
    for content in [&whole[..whole.len() - 1], b"", b"<html>Please log in</html>"] {
        fs::write(&path, content).unwrap();
        assert!(error_of(folder.path()).contains("model.safetensors: the file is damaged"));
    }
}

#[test]
fn the_sampler_follows_temperature_top_k_and_top_p() {
    // At temperature 1, the chances are 0.1, 0.6 and 0.3.
    let scores = [1.0, 6.0, 3.0].map(|weight: f32| weight.ln() + 500.0);
    for (temperature, top_k, top_p, wanted) in [
        (0.0, 9, 1.0, [0.0, 1.0, 0.0]),
        (1.0, 9, 1.0, [0.1, 0.6, 0.3]),
        (0.5, 9, 1.0, [1.0 / 46.0, 36.0 / 46.0, 9.0 / 46.0]),
        (1.0, 2, 1.0, [0.0, 2.0 / 3.0, 1.0 / 3.0]),
        (1.0, 9, 0.7, [0.0, 2.0 / 3.0, 1.0 / 3.0]),
        (1.0, 9, 0.0, [0.0, 1.0, 0.0]),
    ] {
        let mut sampler =
            Sampler { temperature, top_k, top_p, random: fastrand::Rng::with_seed(3) };
        let mut shares = [0.0_f32; 3];
        for _ in 0..10_000 {
            shares[sampler.choose(&scores) as usize] += 0.0001;
        }
        let near = shares.iter().zip(wanted).all(|(share, wanted)| (share - wanted).abs() < 0.02);
        assert!(near, "{temperature} {top_k} {top_p}: {shares:?}");
    }
}
