//! What the server holds between requests.

use super::http::Refusal;
use crate::Result;
use crate::engine::Engine;
use crate::network::{Granite, Precision, config::Config};
use crate::text::Language;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

/// The most tokens in a prompt and its reply together. Each one takes memory until the next request.
const CONTEXT: usize = 16_384;

pub struct Server {
    pub name: String,
    pub context: usize,
    pub language: Language,
    pub engine: Mutex<Engine>,
}

impl Server {
    pub fn load(name: &str, folder: &Path) -> Result<Server> {
        let config = Config::read(folder)?;

        // Each of these takes a moment, so they happen side by side.
        let (language, network) = std::thread::scope(|threads| {
            let language = threads.spawn(|| Language::load(folder));
            let network = Granite::load(folder, Precision::EightBits);
            (language.join(), network)
        });

        Ok(Server {
            name: name.to_string(),
            context: CONTEXT.min(config.max_position_embeddings),
            language: language.map_err(|_| "tokenizer.json could not be read")??,
            engine: Mutex::new(Engine::new(Box::new(network?), config.eos_token_id)),
        })
    }

    /// Waits until no other request is using the model.
    pub(super) fn engine(&self) -> Result<MutexGuard<'_, Engine>> {
        self.engine.lock().map_err(|_| "the model has crashed. Start it again".into())
    }

    /// How many tokens can follow a prompt of this length.
    pub(super) fn room_after(&self, length: usize) -> std::result::Result<usize, Refusal> {
        if length < self.context {
            return Ok(self.context - length);
        }
        // Clients look for this code and these words, which are OpenAI's.
        let why = format!(
            "This model's maximum context length is {} tokens, and the request has {length} tokens",
            self.context
        );
        Err(Refusal::new(400, "context_length_exceeded", why))
    }
}
