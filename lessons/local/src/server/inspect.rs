//! Three addresses that show the steps inside a chat request. Lesson 27 uses them.

use super::http::Refusal;
use super::request::{ChatRequest, field};
use super::state::Server;
use crate::text::sampler::best;
use serde_json::{Value, json};

/// How many candidates `next` returns.
const CANDIDATES: usize = 10;

/// From a chat request to the tokens that the model would read.
pub fn prompt(server: &Server, body: Value) -> Result<Value, Refusal> {
    let request = ChatRequest::read(&body)?;
    let prompt = server.language.prompt(&request.messages, &request.tools)?;
    server.room_after(prompt.tokens.len())?;
    Ok(prompt.tokens.into_iter().map(|id| token(server, id)).collect())
}

/// From `{"text": …}` to its tokens.
pub fn tokens(server: &Server, body: Value) -> Result<Value, Refusal> {
    let text: String = field(&body, "text")?.ok_or(Refusal::invalid("`text` is missing"))?;
    let ids = server.language.vocabulary.encode(&text)?;
    Ok(ids.into_iter().map(|id| token(server, id)).collect())
}

/// From `{"ids": […]}` to the best candidates for the next token, each with its score.
pub fn next(server: &Server, body: Value) -> Result<Value, Refusal> {
    let ids: Vec<u32> = field(&body, "ids")?.unwrap_or_default();
    server.room_after(ids.len())?;
    if ids.is_empty() || !ids.iter().all(|id| server.language.vocabulary.has(*id)) {
        return Err(Refusal::invalid("`ids` must list one or more tokens of this model"));
    }

    let scores = server.engine()?.scores(&ids, &mut || Ok(()))?;
    let candidate = |(id, score)| json!({"token": token(server, id), "score": score});
    Ok(best(&scores, CANDIDATES).into_iter().map(candidate).collect())
}

fn token(server: &Server, id: u32) -> Value {
    json!({"id": id, "bytes": server.language.vocabulary.bytes(id)})
}
