//! Writes a reply: score the possible tokens, choose one, add it to the text, and repeat.

use crate::Result;
use crate::network::Network;
use crate::text::{sampler::Sampler, tokens::Vocabulary};

/// How many tokens of a prompt the network reads at once.
const BATCH: usize = 128;

pub struct Engine {
    network: Box<dyn Network>,
    /// The token with which the model ends its turn.
    end_token: u32,
    /// The tokens that the network has read, and still remembers.
    seen: Vec<u32>,
}

pub struct Options {
    pub sampler: Sampler,
    pub max_tokens: usize,
    /// The reply ends just before the first of these texts.
    pub stop: Vec<String>,
}

#[derive(Default)]
pub struct Written {
    pub text: String,
    pub tokens: usize,
    /// Whether the reply reached `max_tokens` before its end.
    pub cut: bool,
    /// How many of the prompt's tokens the network did not have to read again.
    pub remembered: usize,
}

/// Is told the reply so far, many times a second. An error from it ends the work.
pub type Watcher<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

impl Engine {
    pub fn new(network: Box<dyn Network>, end_token: u32) -> Engine {
        Engine { network, end_token, seen: Vec::new() }
    }

    pub fn write(
        &mut self,
        vocabulary: &Vocabulary,
        prompt: &[u32],
        options: &mut Options,
        watch: Watcher,
    ) -> Result<Written> {
        let mut written = Written { remembered: self.remembered(prompt), ..Written::default() };
        let mut tokens = prompt.to_vec();
        let mut bytes = Vec::new();

        while written.tokens < options.max_tokens {
            // A character that is only partly written shows as �, so the watcher must wait for it.
            let whole = written.text.trim_end_matches(char::REPLACEMENT_CHARACTER);
            let scores = self.scores(&tokens, &mut || watch(whole))?;
            let token = options.sampler.choose(&scores);
            written.tokens += 1;
            if token == self.end_token {
                return Ok(written);
            }

            tokens.push(token);
            bytes.extend(vocabulary.bytes(token));
            written.text = String::from_utf8_lossy(&bytes).into_owned();
            if let Some(end) = options.stop.iter().filter_map(|stop| written.text.find(stop)).min()
            {
                written.text.truncate(end);
                return Ok(written);
            }
        }
        Ok(Written { cut: true, ..written })
    }

    /// A score for each token that could follow `tokens`. An error from `check` ends the work.
    pub fn scores(
        &mut self,
        tokens: &[u32],
        check: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Vec<f32>> {
        self.seen.truncate(self.remembered(tokens));

        let mut scores = Vec::new();
        for batch in tokens[self.seen.len()..].chunks(BATCH) {
            check()?;
            scores = self.network.read(self.seen.len(), batch)?;
            self.seen.extend(batch);
        }
        Ok(scores)
    }

    /// Each step of an agent sends the whole conversation again, but only its end is new.
    /// The last token is always read, because reading it is what gives the scores.
    fn remembered(&self, tokens: &[u32]) -> usize {
        let same = self.seen.iter().zip(tokens).take_while(|(old, new)| old == new).count();
        same.min(tokens.len().saturating_sub(1))
    }
}
