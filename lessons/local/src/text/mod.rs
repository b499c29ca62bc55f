//! Between a conversation and the network, which knows only tokens.

pub mod calls;
pub mod sampler;
pub mod template;
pub mod tokens;

use crate::Result;
use serde_json::Value;
use std::path::Path;
use template::Template;
use tokens::Vocabulary;

pub struct Language {
    pub template: Template,
    pub vocabulary: Vocabulary,
}

/// A conversation as the model reads it.
pub struct Prompt {
    pub text: String,
    pub tokens: Vec<u32>,
}

impl Language {
    pub fn load(folder: &Path) -> Result<Language> {
        Ok(Language { template: Template::load(folder)?, vocabulary: Vocabulary::load(folder)? })
    }

    /// Only the template may start or end a turn. A file or a web page can hold the same
    /// characters as `<|end_of_text|>`, and they must stay ordinary text. So we put a mark inside
    /// each such token in the conversation, and no token may reach across a mark.
    pub fn prompt(&self, messages: &[Value], tools: &[Value]) -> Result<Prompt> {
        let mark = format!("{:032x}", fastrand::u128(..));
        let mut conversation =
            serde_json::json!({"messages": messages, "tools": tools}).to_string();
        for control in &self.vocabulary.controls {
            let (first, rest) = control.split_at(control.ceil_char_boundary(1));
            conversation = conversation.replace(control, &format!("{first}{mark}{rest}"));
        }
        let marked = self.template.render(serde_json::from_str(&conversation)?)?;

        let mut tokens = Vec::new();
        for piece in marked.split(&mark) {
            tokens.extend(self.vocabulary.encode(piece)?);
        }
        Ok(Prompt { text: marked.replace(&mark, ""), tokens })
    }
}
