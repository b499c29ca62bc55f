use lesson_first_call::{Wiretap, one_item_a_line};
use lesson_kit::{Response, Scripted, Server, offline_config, say, tempdir};
use miniagent::{Message, Model, Role, Value, json, model::client::Client};

#[test]
fn the_wiretap_sends_and_returns_what_the_plain_client_does() {
    let server = Server::scripted(Scripted::from_fn(|_| Ok(say("Hello."))));
    let mut config = offline_config(tempdir().unwrap().path());
    config.set("LLM_LOCAL_URL", &server.url);
    let client = Client::new(&config).unwrap();
    let chat = vec![Message::new(Role::User, "Hi")];
    assert_eq!(client.ask(chat.clone()).unwrap(), "Hello.");
    assert_eq!(Wiretap { client }.ask(chat).unwrap(), "Hello.");
    assert_eq!(server.received()[0].body, server.received()[1].body);
}

#[test]
fn it_does_so_on_ollamas_own_api_too() {
    let message = json!({"role": "assistant", "content": "Hello."});
    let reply = json!({"message": message, "done": true, "done_reason": "stop"});
    let server = Server::start(move |_| Response::json(200, &reply));
    let mut config = offline_config(tempdir().unwrap().path());
    config.set("LLM_LOCAL_URL", &format!("{}/api", server.url));
    let client = Client::new(&config).unwrap();
    let chat = vec![Message::new(Role::User, "Hi")];
    assert_eq!(client.ask(chat.clone()).unwrap(), "Hello.");
    assert_eq!(Wiretap { client }.ask(chat).unwrap(), "Hello.");

    let [plain, tapped] = &server.received()[..] else { panic!("expected two requests") };
    assert_eq!(tapped.path, "/api/chat");
    assert_eq!(tapped.json()["truncate"], false);
    assert_eq!(tapped.body, plain.body);
}

#[test]
fn what_is_printed_is_the_same_json() {
    let body = json!({"model": "m", "stop": [], "messages": [{"content": "a\n\"b\""}, {"n": 2}]});
    assert_eq!(one_item_a_line(&body).parse::<Value>().unwrap(), body);
}
