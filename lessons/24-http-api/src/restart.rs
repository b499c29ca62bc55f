//! The command that starts this server again. A page shows it when the server has gone away,
//! because the same program with other flags would show other chats.

use std::env;

/// `program` with this process's arguments, and with `port` in place of "any port".
pub fn command(program: &str, port: u16) -> String {
    let mut words = vec![program.to_string()];
    for argument in env::args_os().skip(1) {
        if words.last().is_some_and(|flag| flag == "--port") {
            words.push(port.to_string());
        } else {
            words.push(quoted(&argument.to_string_lossy()));
        }
    }
    words.join(" ")
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.to_string();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
