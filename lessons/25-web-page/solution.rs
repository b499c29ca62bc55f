//! Lesson 25's solution.

/// Whether the page may load the image at `address`, which a model wrote.
/// Fern Tea keeps its photos at `https://photos.ferntea.example/`, and trusts no other server.
fn may_load(address: &str) -> bool {
    // The last slash ends the server's name. Whatever follows can only be a path on that server.
    address.to_ascii_lowercase().starts_with("https://photos.ferntea.example/")
}

mod checks;
