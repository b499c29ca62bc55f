use lesson_kit::{Response, Server, offline_config, root};
use lesson_what_the_model_sees::{LocalServer, Recorder, Recording, Source, TokenModel, shop};
use miniagent::Client;
use serde_json::{Value, json};

fn recording() -> Recording {
    Recording::read(include_str!("../recordings/run.jsonl")).unwrap()
}

#[test]
fn the_request_is_the_one_on_lesson_0_s_page() {
    let page = std::fs::read_to_string(root().join("lessons/00-one-file/README.md")).unwrap();
    let (_, block) = page.split_once("<!-- request -->").unwrap().1.split_once("```json").unwrap();
    let shown: Value = block.split("```").next().unwrap().parse().unwrap();

    let request = shop::request(shop::QUESTION);
    assert_eq!((&request["messages"], &request["tools"]), (&shown["messages"], &shown["tools"]));
}

#[test]
fn a_recording_gives_back_what_was_recorded_and_nothing_else() {
    let source = recording();
    let recorder = Recorder::new(&source, "a copy");
    let write = |source: &dyn Source, index: usize| {
        let model = TokenModel(source);
        model.write(&model.prompt(&shop::request(shop::QUESTION))?, 3, |_| index)
    };
    assert_eq!(write(&recorder, 0).unwrap(), "<tool_call>\n{\"");

    let copy = Recording::read(&recorder.file()).unwrap();
    assert_eq!(copy.about, "a copy");
    assert_eq!(write(&copy, 0).unwrap(), "<tool_call>\n{\"");
    assert!(write(&copy, 1).unwrap_err().to_string().contains("add --local"));
    assert!(write(&copy, 10).unwrap_err().to_string().contains("no candidate"));
}

#[test]
fn a_learner_s_own_ids_and_spacing_still_find_the_recorded_answer() {
    let mut request = shop::request(shop::QUESTION);
    let function = json!({"name": "read_file", "arguments": "{ \"path\": \"hours.txt\" }"});
    let result = shop::run_tool("read_file", r#"{"path": "hours.txt"}"#);
    request["messages"].as_array_mut().unwrap().extend([
        json!({"role": "assistant", "tool_calls": [{"id": "mine", "function": function}]}),
        json!({"role": "tool", "tool_call_id": "mine", "content": result}),
    ]);
    assert!(TokenModel(&recording()).prompt(&request).is_ok());
}

#[test]
fn another_server_gets_advice_to_use_the_local_one() {
    let server = Server::start(|_| Response::error(404, "not found"));
    let mut config = offline_config("unused".as_ref());
    config.set("LLM_LOCAL_URL", &server.url);

    let source = LocalServer::new(&Client::new(&config).unwrap()).unwrap();
    let error = TokenModel(&source).tokens("tea").err().unwrap();
    assert!(error.to_string().contains("Use --local"), "{error}");
}
