//! Images for the judge. The core's messages hold only text, so an image travels in a message's
//! `extra`, and [`Vision`] puts it where a server looks for it. Any other model gets the text.

use crate::changes::LARGEST_FILE;
use base64::{Engine, engine::general_purpose::STANDARD};
use lesson_common::files::read_bytes;
use miniagent::model::{client::Client, decode::decode};
use miniagent::{Model, OnText, Reply, Request, Result, json};
use std::path::Path;

/// The key in `extra` for a list of `data:` addresses.
pub(crate) const IMAGES: &str = "miniagent_images";

/// A client that sends the images in a request's last message.
pub(crate) struct Vision(pub Client);

impl Model for Vision {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let client = &self.0;
        let last = request.messages.last().ok_or("the request has no messages")?;
        let Some(images) = last.extra.get(IMAGES).and_then(|images| images.as_array()) else {
            return client.chat(request, on_text);
        };

        let mut body = client.body(request);
        let message = &mut body["messages"][request.messages.len() - 1];
        if client.is_ollama() {
            // Ollama takes the part of each address that follows `data:image/png;base64,`.
            let encoded = images.iter().filter_map(|url| url.as_str()?.rsplit(',').next());
            message["images"] = encoded.collect();
        } else {
            let mut parts = vec![json!({"type": "text", "text": last.content})];
            for url in images {
                parts.push(json!({"type": "image_url", "image_url": {"url": url}}));
            }
            message["content"] = json!(parts);
        }

        let text = client.post(&body)?;
        decode(&text).map_err(|error| client.error(&error.to_string(), &text))
    }
}

/// The file as a `data:` address, if it is an image.
/// The first bytes decide, and not the name: an agent can write words into `chart.png`.
pub(crate) fn image_url(path: &Path) -> Option<String> {
    let bytes = read_bytes(path, LARGEST_FILE).ok()?;
    let kind = match bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "png",
        [0xff, 0xd8, 0xff, ..] => "jpeg",
        [b'G', b'I', b'F', b'8', ..] => "gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "webp",
        _ => return None,
    };
    Some(format!("data:image/{kind};base64,{}", STANDARD.encode(bytes)))
}
