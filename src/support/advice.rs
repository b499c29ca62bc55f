//! What a failed request means, and what the user can do about it.
//! Servers share no error codes, so we look at their words too.

use std::io::ErrorKind::{ConnectionRefused, InvalidData};
use ureq::Error::{self, BodyExceedsLimit, Http, Io, Rustls, StatusCode, Timeout, Tls};

/// Each of these is a list of phrases, with `|` between them.
const TOO_LONG: &str = "context_length|context length|context_size|context size|context window|\
    too long|too large|input length|token limit|maximum number of tokens|status: 413";
const NO_CREDIT: &str = "insufficient_quota|insufficient balance|exceeded_current_quota|\
    credit balance|arrearage|余额不足";
const NO_TOOLS: &str = "does not support tools|tool use is not supported|support tool use";
const THINKING_SWITCH: &str = "enable_thinking|chat_template_kwargs|reasoning_effort";

const CERTIFICATE: &str = "The secure connection failed. For a private certificate authority, \
    set SSL_CERT_FILE in the environment to its PEM file";

/// Whether an error says that the request was more than the model can read.
pub fn is_too_long(error: &str) -> bool {
    // A timeout's page may say that the server "took too long".
    mentions(error, TOO_LONG) && !mentions(error, "took too long")
}

/// Whether the same request may work a moment later.
pub fn worth_retrying(failure: &Error, message: &str) -> bool {
    match failure {
        StatusCode(408 | 429 | 500..) => !mentions(message, NO_CREDIT) && !is_too_long(message),
        // A dropped connection may pass. No server, or a bad certificate, will not.
        Io(error) => !matches!(error.kind(), ConnectionRefused | InvalidData),
        _ => false,
    }
}

pub fn advise<'a>(failure: &Error, message: &str, no_server: &'a str) -> &'a str {
    if matches!(failure, StatusCode(402)) || mentions(message, NO_CREDIT) {
        return "The account has no credit left. Add some, or use another LLM_API_KEY";
    }
    if mentions(message, NO_TOOLS) {
        return "Set LLM_MODEL to a model that can call tools, or see lesson 9";
    }
    match failure {
        StatusCode(400 | 422) if mentions(message, THINKING_SWITCH) => {
            "Set LLM_THINK_MODE=on to send no thinking switch, or set one in LLM_EXTRA_BODY"
        }
        StatusCode(401 | 403) | Http(_) => "Check LLM_API_KEY",
        StatusCode(404) => "Is LLM_MODEL pulled, and does the URL end in /v1?",
        StatusCode(_) => "The request was refused",
        Timeout(ureq::Timeout::Global) => "For a slow model, raise LLM_TIMEOUT",
        BodyExceedsLimit(_) => "The reply is over 10 MB. Set max_tokens in LLM_EXTRA_BODY",
        Tls(_) | Rustls(_) => CERTIFICATE,
        Io(error) if error.kind() == InvalidData => CERTIFICATE,
        Io(_) if mentions(&failure.to_string(), "disconnected|reset|eof") => {
            "The server closed the connection. Its log may say why"
        }
        _ => no_server,
    }
}

fn mentions(text: &str, phrases: &str) -> bool {
    let text = text.to_lowercase();
    phrases.split('|').any(|phrase| text.contains(phrase))
}
