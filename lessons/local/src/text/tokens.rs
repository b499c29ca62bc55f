//! From text to tokens, and from a token back to its bytes.

use crate::{Result, about};
use std::path::Path;
use tokenizers::Tokenizer;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    /// The tokens that give a prompt its structure, such as `<|end_of_text|>`.
    pub controls: Vec<String>,
}

impl Vocabulary {
    pub fn load(folder: &Path) -> Result<Vocabulary> {
        let path = folder.join("tokenizer.json");
        let tokenizer = Tokenizer::from_file(&path).map_err(|error| about(&path, error))?;

        // The file does not mark these two as special, but they say where a result begins and ends.
        let mut controls = vec!["<tool_response>".to_string(), "</tool_response>".to_string()];
        for token in tokenizer.get_added_tokens_decoder().into_values() {
            if token.special {
                controls.push(token.content);
            }
        }
        Ok(Vocabulary { tokenizer, controls })
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode_fast(text, false)?.get_ids().to_vec())
    }

    pub fn has(&self, token: u32) -> bool {
        self.tokenizer.id_to_token(token).is_some()
    }

    /// Bytes and not text, because a token can be a part of a character.
    pub fn bytes(&self, token: u32) -> Vec<u8> {
        self.tokenizer.id_to_token(token).unwrap_or_default().chars().map(byte_for).collect()
    }
}

/// The vocabulary writes each byte as a visible character. A byte that is visible stands for
/// itself. The other 68 bytes, in order, are written as the characters from 256 on.
fn byte_for(character: char) -> u8 {
    let mut invisible = (0..=32).chain(127..=160).chain([173]);
    match u8::try_from(character) {
        Ok(byte) => byte,
        Err(_) => invisible.nth(character as usize - 256).unwrap_or(b'?'),
    }
}
