use lesson_common::events::{Events, Part};

#[test]
fn events_are_read_in_every_form_that_servers_send() {
    let stream =
        "\u{feff}: hi\r\n\r\nid: 1\ndata:\n\ndata:a\r\ndata: b\r\n\r\n{\"x\":1}\ndata: end";
    let mut parts: Vec<Part> = Events::new(stream.as_bytes()).map(Result::unwrap).collect();
    parts.retain(|part| *part != Part::Nothing);

    let plain = Part::Other("{\"x\":1}".into());
    assert_eq!(parts, [Part::Data("a\nb".into()), plain, Part::Data("end".into())]);
}
