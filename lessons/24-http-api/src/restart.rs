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
            // Quoted for a POSIX shell. Only a zero byte cannot be, and no argument has one.
            words.extend(shlex::try_quote(&argument.to_string_lossy()).map(String::from));
        }
    }
    words.join(" ")
}
