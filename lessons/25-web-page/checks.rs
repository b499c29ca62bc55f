use super::may_load;

fn refused(address: &str, why: &str) {
    assert!(!may_load(address), "{address} should be refused: {why}");
}

#[test]
fn the_shops_photos_load() {
    for path in ["jasmine.png", "tins/oolong@2x.jpg?width=400"] {
        let address = format!("https://photos.ferntea.example/{path}");
        assert!(may_load(&address), "{address} is one of the shop's photos, and should load");
    }
}

#[test]
fn letter_case_makes_no_difference() {
    let address = "HTTPS://Photos.FernTea.example/jasmine.png";
    assert!(may_load(address), "{address} should load: a browser ignores case in a server's name");
}

#[test]
fn the_name_counts_only_at_the_start() {
    let why = "the request goes to spy.example, and the shop's name is only in its query";
    refused("https://spy.example/?from=https://photos.ferntea.example/", why);
    refused("https://myphotos.ferntea.example/a.png", "that is another server");
}

#[test]
fn the_name_must_end_where_the_shops_does() {
    let why = "that name ends in spy.example, so spy.example owns it";
    refused("https://photos.ferntea.example.spy.example/a.png", why);
    let why = "what comes before @ is a user name, and the server is spy.example";
    refused("https://photos.ferntea.example@spy.example/a.png", why);
}

#[test]
fn only_https_will_do() {
    let why = "anyone on the network can read a plain HTTP address, and what it carries";
    refused("http://photos.ferntea.example/jasmine.png", why);
}
