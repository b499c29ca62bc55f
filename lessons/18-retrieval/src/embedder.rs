//! Gets vectors from the model server's `/v1/embeddings`. That is slow, so each is kept.

use crate::index::{Ranking, by_meaning};
use lesson_common::{StopFlag, interruptible, lock};
use miniagent::guards::retry::{Tell, retry};
use miniagent::{Client, Config, OnText, Result, console::show, files, json};
use serde::Deserialize;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// Texts in one request. Some providers take no more than this.
const BATCH: usize = 10;
/// Progress is shown after this many requests.
const BATCHES_A_REPORT: usize = 5;
/// About ten thousand pages. On a laptop, that many would take an hour.
const MAX_TEXTS: usize = 50_000;

/// By a hash of the model's name and the text. So a changed text, or model, gets a new vector.
type Vectors = HashMap<u64, Vec<f32>>;
type Notify = dyn Fn(&str, &str) + Send + Sync;

/// A model that turns a text into a vector. Clones share the vectors that it has made.
#[derive(Clone)]
pub struct Embedder {
    client: Client,
    vectors: Arc<Mutex<Vectors>>,
    /// The vectors are kept here too, for the next run. Deleting the file costs only time.
    pub file: Option<PathBuf>,
    /// Ends a search. The vectors made until then are kept.
    pub stop: StopFlag,
    /// Gets progress and warnings, as a label and a text. The default prints them.
    pub notify: Arc<Notify>,
}

impl Embedder {
    /// The model named by `EMBEDDING_MODEL`, on the chat model's server. `None` if that is not set.
    pub fn from_config(config: &Config) -> Result<Option<Embedder>> {
        let Some(model) = config.get("EMBEDDING_MODEL") else { return Ok(None) };
        let mut client = Client::new(config)?;
        client.model = model.to_string();
        client.url = client.url.replace("/chat/completions", "/embeddings");
        client.url = client.url.replace("/api/chat", "/v1/embeddings"); // Ollama has both APIs

        Ok(Some(Embedder {
            client,
            vectors: Arc::default(),
            file: None,
            stop: StopFlag::default(),
            notify: Arc::new(show),
        }))
    }

    /// All of `texts`, with the nearest in meaning to `query` first.
    pub(crate) fn rank(&self, query: &str, texts: &[String]) -> Result<Ranking> {
        if texts.len() > MAX_TEXTS {
            return Err(
                format!("there are over {MAX_TEXTS} passages. Give a smaller `path`").into()
            );
        }
        let question = self.request(&[query])?.remove(0);

        let mut known = lock(&self.vectors);
        if known.is_empty() {
            *known = self.load();
        }
        self.embed_new(texts, question.len(), &mut known)?;

        let vectors: Vec<&[f32]> = texts.iter().map(|text| &known[&self.key(text)][..]).collect();
        Ok(by_meaning(&question, &vectors))
    }

    /// A kept vector of another `size` came from another model with the same name, and is replaced.
    fn embed_new(&self, texts: &[String], size: usize, known: &mut Vectors) -> Result<()> {
        let mut new: Vec<&str> = texts.iter().map(String::as_str).collect();
        new.retain(|text| known.get(&self.key(text)).is_none_or(|vector| vector.len() != size));
        new.sort();
        new.dedup();

        for (index, batch) in new.chunks(BATCH).enumerate() {
            if index % BATCHES_A_REPORT == 0 {
                let progress = format!("{} of {} new passages", index * BATCH, new.len());
                (self.notify)("Embedding", &progress);
            }

            // The first newline ends any half line that a killed program left in the file.
            let mut lines = String::from("\n");
            for (text, vector) in batch.iter().zip(self.request(batch)?) {
                lines += &(serde_json::to_string(&(self.key(text), &vector))? + "\n");
                known.insert(self.key(text), vector);
            }
            if let Err(error) = self.save(&lines) {
                (self.notify)("Warning", &format!("cannot keep the vectors on disk: {error}"));
            }
        }
        Ok(())
    }

    /// One vector for each text, in the same order.
    fn request(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let client = self.client.clone();
        let body = json!({"model": client.model, "input": texts});
        let notify = self.notify.clone();
        let tell: Tell = Box::new(move |label, text| notify(label, text));
        let post = move |on_text: OnText| retry(&tell, on_text, |_| client.post(&body));
        let text = interruptible(|| self.stop.check(), &mut |_| Ok(()), post)?;

        let mut reply: Reply = serde_json::from_str(&text).unwrap_or_default();
        reply.data.retain(|item| !item.embedding.is_empty());
        if reply.data.len() != texts.len() {
            return Err(self.client.error("the reply does not hold a vector for each text", &text));
        }
        reply.data.sort_by_key(|item| item.index);
        Ok(reply.data.into_iter().map(|item| item.embedding).collect())
    }

    /// A later Rust may hash differently. The passages would then be embedded once more.
    fn key(&self, text: &str) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.client.model, text).hash(&mut hasher);
        hasher.finish()
    }

    /// Each line is `[key, [numbers]]`. A missing file or a broken line only means more to embed.
    fn load(&self) -> Vectors {
        let Some(Ok(file)) = self.file.as_ref().map(std::fs::File::open) else {
            return Vectors::new();
        };
        let lines = BufReader::new(file).lines().map_while(std::io::Result::ok);
        lines.filter_map(|line| serde_json::from_str(&line).ok()).collect()
    }

    fn save(&self, lines: &str) -> Result<()> {
        if let Some(file) = &self.file {
            files::append(file)?.write_all(lines.as_bytes())?;
        }
        Ok(())
    }
}

#[derive(Default, Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    index: Option<usize>,
    embedding: Vec<f32>,
}
