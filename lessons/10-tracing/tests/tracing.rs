use lesson_kit::{Response, Scripted, Server, TempDir, call, offline_config, say, with_usage};
use lesson_tracing::{Entry, Recording, Trace};
use miniagent::{Agent, Config, Message, Model, Outcome, Role, json};
use miniagent::{config::standard_agent, model::client::Client};
use std::{fs, path::Path, sync::Arc, thread};

fn start() -> (TempDir, Config) {
    let folder = lesson_kit::tempdir().unwrap();
    let config = offline_config(&folder.path().join("workspace"));
    (folder, config)
}

fn traced(folder: &TempDir, config: &Config, model: Arc<dyn Model>) -> (Agent, Trace) {
    let mut agent = standard_agent(config, model).unwrap();
    let trace = Trace::create_in(folder.path(), config).unwrap();
    trace.attach(&mut agent, "function-calling");
    (agent, trace)
}

fn kinds(path: &Path) -> String {
    let records = Recording::open(path).unwrap().records;
    let names: Vec<String> = records.iter().map(|line| json!(line)["type"].to_string()).collect();
    names.join(" ").replace('"', "")
}

#[test]
fn every_request_reply_and_tool_call_is_recorded_in_order() {
    let (folder, config) = start();
    let sum = with_usage(call("calculator", json!({"expression": "6*7"})), 100, 10);
    let model = Scripted::new([sum, say("42")]);
    let (mut agent, trace) = traced(&folder, &config, model.clone());
    assert_eq!(agent.run("Compute 6*7"), Outcome::Answered("42".into()));
    assert_eq!(kinds(trace.path()), "start user request reply call result request reply end");

    let recording = Recording::open(trace.path()).unwrap();
    let Entry::Request { messages, tools, strategy, .. } = &recording.records[6].entry else {
        panic!("not a request");
    };
    assert_eq!((messages, tools), (&model.requests()[1].messages, &model.requests()[1].tools));
    assert_eq!(strategy, "function-calling");
    let totals = "Model calls: 2. Tool calls: 1. Tokens: 100 in, 10 out (replies with no count: 1)";
    assert_eq!(recording.totals().to_string(), totals);
}

#[test]
fn a_request_is_on_disk_before_the_model_answers() {
    let (folder, config) = start();
    let path = folder.path().join("trace-1.jsonl");
    let model = Scripted::from_fn(move |_| Ok(say(&kinds(&path))));
    let (mut agent, _) = traced(&folder, &config, model);
    assert_eq!(agent.run("Hi"), Outcome::Answered("start user request".into()));
}

#[test]
fn the_planners_call_and_a_failed_call_are_recorded() {
    let (folder, config) = start();
    let (mut agent, trace) = traced(&folder, &config, Scripted::new([say("1. Add them")]));
    agent.use_planner = true;
    agent.run("Add 2 and 2");
    assert_eq!(kinds(trace.path()), "start request reply note user request no_reply end");
}

#[test]
fn streamed_text_passes_through() {
    struct Streams;
    impl Model for Streams {
        fn chat(
            &self,
            _: &miniagent::Request,
            on_text: miniagent::OnText,
        ) -> miniagent::Result<miniagent::Reply> {
            on_text("Hel").map(|()| say("Hello"))
        }
    }
    let (folder, config) = start();
    let model = Trace::create_in(folder.path(), &config).unwrap().model(Arc::new(Streams), "");
    let request = miniagent::Request { messages: vec![], tools: vec![] };
    let error = model.chat(&request, &mut |text| Err(miniagent::Stop(text.into()).into()));
    assert_eq!(error.unwrap_err().downcast_ref::<miniagent::Stop>().unwrap().0, "Hel");
}

#[test]
fn no_key_reaches_the_file_wherever_it_turns_up() {
    let (folder, mut config) = start();
    let key = r#"sk-"quoted"-SECRET"#;
    config.set("LLM_API_KEY", key);
    config.set("TAVILY_API_KEY", "tvly-SECRET");
    let write = call("write_file", json!({"path": "a.txt", "content": key}));
    let model = Scripted::new([write, call("read_file", json!({"path": "a.txt"})), say(key)]);
    let (mut agent, trace) = traced(&folder, &config, model);
    assert_eq!(agent.run("Keep tvly-SECRET"), Outcome::Answered(key.into()));
    let text = fs::read_to_string(trace.path()).unwrap();
    assert!(!text.contains("SECRET") && text.contains("[key]"), "{text}");
}

#[test]
fn a_password_in_the_servers_address_is_hidden() {
    let (folder, mut config) = start();
    let server = Server::start(|_| Response::error(400, "no"));
    config.set("LLM_LOCAL_URL", &server.url.replace("//", "//fern:SECRET@"));
    let (mut agent, trace) = traced(&folder, &config, Arc::new(Client::new(&config).unwrap()));
    agent.run("Hi");
    let text = fs::read_to_string(trace.path()).unwrap();
    assert!(!text.contains("SECRET") && text.contains("127.0.0.1"), "{text}");
}

#[test]
fn threads_that_share_a_trace_keep_their_calls_apart() {
    let (folder, config) = start();
    let trace = Trace::create_in(folder.path(), &config).unwrap();
    let model = trace.model(Scripted::from_fn(|_| Ok(say("Hello"))), "plain");
    thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| model.ask(vec![Message::new(Role::User, "Hi ".repeat(2000))]).unwrap());
        }
    });
    let outline = Recording::open(trace.path()).unwrap().outline();
    assert_eq!(outline.matches("says: Hello").count(), 20, "{outline}");
}

#[test]
fn an_existing_trace_is_never_overwritten() {
    let (folder, config) = start();
    let first = Trace::create_in(folder.path(), &config).unwrap();
    assert!(Trace::create(first.path(), &config).is_err());
    assert!(Trace::create_in(folder.path(), &config).unwrap().path().ends_with("trace-2.jsonl"));

    let odd = folder.path().join("run.json");
    fs::write(&odd, SAMPLE).unwrap();
    Recording::open(&odd).unwrap().export(&odd).unwrap();
    assert_eq!(fs::read_to_string(&odd).unwrap(), SAMPLE);
}

#[test]
#[cfg(unix)]
fn only_its_owner_can_read_a_trace_and_its_exports() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, config) = start();
    let traces = folder.path().join("traces");
    let trace = Trace::create_in(&traces, &config).unwrap();
    Recording::open(trace.path()).unwrap().export(trace.path()).unwrap();

    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let files = traces.read_dir().unwrap().map(|file| mode(&file.unwrap().path()));
    assert_eq!((mode(&traces), files.collect()), (0o700, vec![0o600; 4]));
}

/// Recorded from a real server by release 0.1. Never edit it: it must open forever.
const SAMPLE: &str = include_str!("trace-v1.jsonl");

#[test]
fn a_trace_from_the_first_release_opens_however_it_was_saved() {
    let recording = Recording::parse(SAMPLE.as_bytes()).unwrap();
    assert_eq!((recording.totals().model_calls, recording.totals().tool_calls), (3, 2));
    assert!(recording.records.iter().all(|record| record.entry != Entry::Unknown));
    let resaved = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n\r\n"));
    assert_eq!(Recording::parse(resaved.as_bytes()).unwrap().records, recording.records);
    let exported: Vec<lesson_tracing::Record> = serde_json::from_str(&recording.json()).unwrap();
    assert_eq!(exported, recording.records);
}

#[test]
fn a_trace_cut_at_any_byte_opens_with_every_whole_line() {
    let line =
        r#"{"at_ms":1,"type":"result","id":"a","name":"茶","ms":10,"ok":true,"text":"\u0001\n"}"#;
    let file = format!("{line}\n{line}");
    for length in line.len() + 2..file.len() {
        let recording = Recording::parse(&file.as_bytes()[..length]).unwrap();
        assert!(recording.cut && recording.records.len() == 1, "cut at {length}");
    }
}

#[test]
fn damage_before_the_last_line_is_named_and_a_new_kind_is_not_damage() {
    let error = Recording::parse(format!("\n{{\"at_ms\n{SAMPLE}").as_bytes()).unwrap_err();
    assert!(error.to_string().starts_with("line 2 is not a trace record"), "{error}");
    assert!(Recording::parse(b"Dear diary").is_err());
    let later = Recording::parse(br#"{"at_ms":1,"type":"later","more":1}"#).unwrap();
    assert_eq!(later.records[0].entry, Entry::Unknown);
}

#[test]
fn traced_text_stays_text_in_every_view() {
    let (folder, mut config) = start();
    let text = "</pre><script>alert(1)</script>&amp;\n````\n# Heading\n\x1b[2J";
    config.set("LLM_MODEL", text);
    let model = Scripted::new([call(text, json!({"a": text})), say(text)]);
    let mut agent = standard_agent(&config, model).unwrap();
    let trace = Trace::create_in(folder.path(), &config).unwrap();
    trace.attach(&mut agent, text);
    agent.run(text);
    let recording = Recording::open(trace.path()).unwrap();

    let html = recording.html();
    assert!(!html.contains("<script") && html.contains("&lt;/script&gt;&amp;amp;"));
    assert!(!recording.outline().contains('\x1b'));
    let (markdown, mut fence) = (recording.markdown(), None);
    for line in markdown.lines() {
        match fence {
            Some(open) if line.starts_with(open) => fence = None,
            Some(_) => {}
            None if line.starts_with("```") => fence = line.strip_suffix("text"),
            None => assert!(!line.contains("script") && line != "# Heading", "{line}"),
        }
    }
    assert!(markdown.contains("# Heading"));
}

#[test]
fn each_call_of_a_batch_has_a_bar_of_its_own() {
    let mut lines = Vec::new();
    for id in ["slow", "quick", "later"] {
        lines.push(json!({"at_ms": 0, "type": "call", "id": id, "name": id, "arguments": "{}"}));
    }
    for (id, started_ms, ms) in [("slow", 0, 800), ("quick", 0, 100), ("later", 800, 200)] {
        lines.push(json!({"at_ms": 1000, "type": "result", "id": id, "name": id, "ok": true,
            "text": "", "started_ms": started_ms, "ms": ms}));
    }
    let file: String = lines.iter().map(|line| format!("{line}\n")).collect();

    let html = Recording::parse(file.as_bytes()).unwrap().html();
    let bars = html.split("margin-left:").skip(1).map(|rest| rest.split('\'').next().unwrap());
    let wanted = ["0.0%;width:80.0%", "0.0%;width:10.0%", "80.0%;width:20.0%"];
    assert_eq!(bars.collect::<Vec<_>>(), wanted);
}

#[test]
fn a_result_says_when_its_own_call_began() {
    let (folder, mut config) = start();
    let slow = Server::start(|_| {
        thread::sleep(std::time::Duration::from_millis(20));
        Response::error(400, "no")
    });
    config.set("SEARCH_URL", &slow.url);
    let batch =
        [("web_search", json!({"query": "tea"})), ("calculator", json!({"expression": "1"}))];
    let model = Scripted::new([lesson_kit::calls(batch), say("Done")]);
    let (mut agent, trace) = traced(&folder, &config, model);
    agent.run("Go");

    let records = Recording::open(trace.path()).unwrap().records;
    let starts: Vec<u64> = records.iter().filter_map(|record| record.started_ms).collect();
    assert!(starts.len() == 2 && starts[1] >= starts[0] + 20, "{starts:?}");
}
