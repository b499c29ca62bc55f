//! Six lessons on one agent, over HTTP, each shown to have done its own part.

use lesson_budgets::Budget;
use lesson_compaction::Compaction;
use lesson_executor::Parallel;
use lesson_jail::{Answer, Approval};
use lesson_kit::{Response, Server, check_history, offline_config, tempdir};
use lesson_streaming::{StopFlag, Streaming};
use lesson_tracing::{Recording, Trace};
use miniagent::{Event, Hook, Outcome, Result, Tool, Value, json};
use miniagent::{config::standard_agent, model::client::Client};
use std::sync::{Arc, Condvar, Mutex, mpsc};
use std::time::Duration;

const KEY: &str = "sk-not-for-the-trace";

/// Its calls wait for each other in pairs, so they succeed only if they run side by side.
#[derive(Default)]
struct Stock(Mutex<u32>, Condvar);

impl Tool for Stock {
    fn spec(&self) -> Value {
        json!({"name": "stock"})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        let mut arrived = self.0.lock().unwrap();
        *arrived += 1;
        self.1.notify_all();
        let alone = |arrived: &mut u32| *arrived % 2 == 1;
        let waited = self.1.wait_timeout_while(arrived, Duration::from_secs(30), alone).unwrap().1;
        if waited.timed_out() { Err("ran alone".into()) } else { Ok("12 tins. ".repeat(100)) }
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

struct Pieces(mpsc::Sender<String>);

impl Hook for Pieces {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Text(text) = event {
            self.0.send(text.to_string())?;
        }
        Ok(())
    }
}

/// Each task gets two reads and a write to the file that it names, and then an answer.
/// Every reply costs 100 tokens.
fn provider(body: &Value) -> Response {
    let last = body["messages"].as_array().unwrap().last().unwrap();
    let call = |index: u32, name: &str, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        json!({"tool_calls": [{"index": index, "function": function}]})
    };
    let deltas = if body["tools"].is_null() {
        vec![json!({"content": "SUMMARY"})]
    } else if last["role"] == "user" {
        let write = json!({"path": last["content"], "content": KEY});
        vec![
            call(0, "stock", json!({"tea": 1})),
            call(1, "stock", json!({"tea": 2})),
            call(2, "write_file", write),
        ]
    } else {
        vec![json!({"content": "All "}), json!({"content": "counted."})]
    };
    let mut chunks: Vec<Value> =
        deltas.iter().map(|new| json!({"choices": [{"delta": new}]})).collect();
    chunks.push(json!({"choices": [], "usage": {"prompt_tokens": 90, "completion_tokens": 10}}));
    let events = chunks.iter().map(|chunk| format!("data: {chunk}\n\n"));
    Response::stream(events.chain(["data: [DONE]\n\n".into()]), Duration::ZERO)
}

#[test]
fn streaming_parallel_calls_approval_tracing_a_budget_and_compaction_stack() -> Result<()> {
    let (folder, server) = (tempdir()?, Server::strict(|request| provider(&request.json())));
    let mut config = offline_config(&folder.path().join("workspace"));
    config.set("LLM_LOCAL_URL", &server.url);
    config.set("LLM_API_KEY", KEY);
    config.set("BUDGET_TOKENS", "800");
    config.set("BUDGET_SECONDS", "3600");
    config.set("CONTEXT_TOKENS", "3200");

    let stop = StopFlag::default();
    let model = Streaming::new(Client::new(&config)?, stop.clone());
    let mut agent = standard_agent(&config, Arc::new(model))?;
    agent.tools.add(Stock::default());
    agent.executor = Box::new(Parallel::default());
    stop.attach(&mut agent);
    agent.hooks.push(Box::new(Approval::new(|question| {
        Ok(if question.call.arguments()?["path"] == "no.txt" { Answer::No } else { Answer::Yes })
    })));
    let trace = Trace::create_in(folder.path(), &config)?;
    trace.attach(&mut agent, "function-calling");
    let budget = Budget::from_config(&config)?;
    budget.attach(&mut agent);
    Compaction::from_config(agent.model.clone(), &config)?.notify(|_| {}).attach(&mut agent);
    let (sender, pieces) = mpsc::channel();
    agent.hooks.push(Box::new(Pieces(sender)));

    for task in ["yes.txt", "no.txt", "third.txt"] {
        assert_eq!(agent.run(task), Outcome::Answered("All counted.".into()));
    }
    let Outcome::Stopped(reason) = agent.run("last.txt") else { panic!("the budget is spent") };

    // Streaming: the answers came in pieces, and the summary was not shown.
    assert_eq!(pieces.try_iter().collect::<Vec<_>>(), ["All ", "counted."].repeat(3));
    // Parallel calls: no read waited alone. Memory is whole, and valid.
    let history = json!(agent.memory.messages);
    check_history(&history)?;
    assert_eq!(history.to_string().matches("12 tins").count(), 8 * 100);
    // Approval.
    let exists = |name| folder.path().join("workspace").join(name).exists();
    assert!(exists("yes.txt") && !exists("no.txt"));
    // Compaction: the last request has the summary in place of the first turn.
    let sent = server.received();
    let last = &sent.last().unwrap().body;
    assert!(last.contains("SUMMARY") && !last.contains("yes.txt"));
    // The budget counted every request, the summary's too.
    assert!(reason.contains("limit of 800 tokens") && reason.contains("last.txt"), "{reason}");
    assert_eq!((sent.len(), budget.spent().tokens()), (8, 800));
    // The trace agrees with it, and holds no key.
    let totals = Recording::open(trace.path())?.totals();
    assert_eq!((totals.model_calls, totals.tool_calls, totals.prompt_tokens), (8, 12, 720));
    assert!(!std::fs::read_to_string(trace.path())?.contains(KEY));
    Ok(())
}
