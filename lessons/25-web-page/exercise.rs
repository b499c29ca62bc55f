//! Lesson 25: let one site's images in, and no others. Check it with `cargo lesson check 25`.

/// Whether the page may load the image at `address`, which a model wrote.
/// Fern Tea keeps its photos at `https://photos.ferntea.example/`, and trusts no other server.
fn may_load(address: &str) -> bool {
    // TODO: a stranger can put these words in an address too. Allow only addresses that lead to
    // that very server, over HTTPS. Letter case makes no difference to a browser there.
    address.contains("photos.ferntea.example")
}

mod checks;
