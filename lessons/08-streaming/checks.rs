use super::read_stream;
use miniagent::json;
use std::cell::Cell;

fn lines(done: bool) -> impl Iterator<Item = String> {
    let line = |text| format!("data: {}", json!({"choices": [{"delta": {"content": text}}]}));
    let end = done.then(|| "data: [DONE]".to_string());
    [line("Steep "), line("one "), String::new(), line("minute.")].into_iter().chain(end)
}

#[test]
fn the_whole_text_is_returned() {
    let text = read_stream(lines(true), &mut |_| Ok(())).map_err(|error| error.to_string());
    let wanted = "Steep one minute.";
    assert!(text.as_deref() == Ok(wanted), "a whole stream should give {wanted:?}, not {text:?}");
}

#[test]
fn each_piece_is_shown_once_as_it_arrives() {
    let (read, mut shown, mut read_at_first) = (Cell::new(0), Vec::new(), None);
    let _ = read_stream(lines(true).inspect(|_| read.set(read.get() + 1)), &mut |piece| {
        read_at_first.get_or_insert(read.get());
        shown.push(piece.to_string());
        Ok(())
    });
    let wanted = ["Steep ", "one ", "minute."];
    assert!(shown == wanted, "`on_text` should get {wanted:?}, but it got {shown:?}");
    assert!(read_at_first == Some(1), "show the first piece before you read the second line");
}

#[test]
fn an_error_from_on_text_ends_the_reading() {
    let mut offers = 0;
    let result = read_stream(lines(true), &mut |_| {
        offers += 1;
        Err("Ctrl-C".into())
    });
    let passed_on = result.is_err_and(|error| error.to_string() == "Ctrl-C");
    assert!(passed_on && offers == 1, "when `on_text` fails, return its error at once: use `?`");
}

#[test]
fn a_stream_with_no_end_is_an_error() {
    let result = read_stream(lines(false), &mut |_| Ok(()));
    assert!(result.is_err(), "with no [DONE] the reply may be half of one, so return an `Err`");
}
