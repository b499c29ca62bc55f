//! What a model server does between your request and its reply.

use miniagent::Result;
use serde::Deserialize;
use serde_json::{Value, json};

/// The token with which this model says that its turn is over.
pub const END_OF_TURN: &str = "<|end_of_text|>";

/// One entry of the model's vocabulary.
#[derive(Clone, Deserialize)]
pub struct Token {
    /// The model reads only this number.
    pub id: u32,
    /// A token can be a part of a character, so it is not always text by itself.
    pub bytes: Vec<u8>,
}

/// A token that could come next. The model finds one with a higher score more likely.
#[derive(Deserialize)]
pub struct Candidate {
    pub token: Token,
    pub score: f64,
}

/// Where the answers come from: the server of `cargo local`, or a recording of that server.
pub trait Source {
    fn ask(&self, what: &str, body: Value) -> Result<Value>;
}

pub struct TokenModel<'a>(pub &'a dyn Source);

impl TokenModel<'_> {
    /// Writes a request's messages and tools as one text, and splits that into tokens.
    pub fn prompt(&self, request: &Value) -> Result<Vec<Token>> {
        Ok(serde_json::from_value(self.0.ask("prompt", request.clone())?)?)
    }

    /// Splits any text into tokens.
    pub fn tokens(&self, text: &str) -> Result<Vec<Token>> {
        Ok(serde_json::from_value(self.0.ask("tokens", json!({"text": text}))?)?)
    }

    /// The ten best candidates for the token after these, best first. This is all that a model does.
    pub fn next(&self, tokens: &[Token]) -> Result<Vec<Candidate>> {
        let ids: Vec<u32> = tokens.iter().map(|token| token.id).collect();
        Ok(serde_json::from_value(self.0.ask("next", json!({"ids": ids}))?)?)
    }

    /// Adds one token after another, until the model ends its turn or has written `limit` tokens.
    /// `choose` gives the index of the candidate to take.
    pub fn write(
        &self,
        prompt: &[Token],
        limit: usize,
        mut choose: impl FnMut(&[Candidate]) -> usize,
    ) -> Result<String> {
        let mut tokens = prompt.to_vec();
        for _ in 0..limit {
            let candidates = self.next(&tokens)?;
            let index = choose(&candidates);
            let chosen = candidates.get(index).ok_or("no candidate has that index")?;
            if chosen.token.bytes == END_OF_TURN.as_bytes() {
                break;
            }
            tokens.push(chosen.token.clone());
        }
        Ok(text_of(&tokens[prompt.len()..]))
    }
}

/// Joins the tokens' bytes. A character that is not whole shows as �.
pub fn text_of(tokens: &[Token]) -> String {
    let mut bytes = Vec::new();
    for token in tokens {
        bytes.extend(&token.bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
