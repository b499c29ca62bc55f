//! The seams, used as a lesson would use them.

use crate::harness::assert_has;
use lesson_kit::{Scripted, call, calls, check_history, say};
use miniagent::{Agent, Event, Executor, Hook, Message, Model, Observation, OnText, Outcome};
use miniagent::{Registry, Reply, Request, Result, Stop, Tool, ToolCall, Value, json};
use std::sync::{Arc, Mutex};

/// Returns its text, and keeps a list of the texts that it was called with.
#[derive(Clone, Default)]
struct Echo(Arc<Mutex<Vec<String>>>);

impl Tool for Echo {
    fn spec(&self) -> Value {
        json!({"name": "echo", "description": "", "parameters": {"type": "object"}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let text = miniagent::tool::text_arg(args, "text")?;
        self.0.lock().unwrap().push(text.clone());
        Ok(text)
    }
}

struct Watch<F>(F);

impl<F: FnMut(Event) -> Result<()> + Send> Hook for Watch<F> {
    fn watch(&mut self, event: Event) -> Result<()> {
        self.0(event)
    }
}

fn echoes(texts: &[&str]) -> Reply {
    calls(texts.iter().map(|text| ("echo", json!({"text": text}))))
}

fn agent_with(first: Reply) -> (Agent, Echo) {
    let (mut agent, echo) = (Agent::new(Scripted::new([first, say("ok")])), Echo::default());
    agent.tools.add(echo.clone());
    (agent, echo)
}

fn results(agent: &Agent) -> Vec<&str> {
    let results = agent.memory.messages.iter().filter(|message| message.tool_call_id.is_some());
    results.map(|message| message.content.as_str()).collect()
}

#[test]
fn an_unknown_tool_is_an_observation_that_lists_the_known_ones() {
    let (mut agent, _) = agent_with(call("ecko", json!({})));
    assert_eq!(agent.run("task"), Outcome::Answered("ok".into()));
    assert_has(results(&agent)[0], &["Error:", "ecko", "echo"]);
}

#[test]
fn output_is_capped_on_a_character_boundary_and_says_so() {
    for (cap, kept) in [(None, 2666), (Some(10), 3)] {
        let (mut agent, _) = agent_with(echoes(&[&"茶".repeat(5000)]));
        agent.tools.output_cap = cap;
        agent.run("task");
        assert_eq!(results(&agent)[0].matches('茶').count(), kept);
        assert_has(results(&agent)[0], &["cut"]);
    }
}

#[test]
fn a_stop_at_any_event_leaves_a_valid_history_with_all_that_ran() {
    for stop_at in 0.. {
        let (mut agent, echo) = agent_with(echoes(&["a", "b"]));
        let mut count = 0..;
        agent.hooks.push(Box::new(Watch(move |_: Event| match count.next() {
            Some(number) if number == stop_at => Err(Stop("enough".into()).into()),
            _ => Ok(()),
        })));
        let stored = Arc::new(Mutex::new(Vec::new()));
        let store = stored.clone();
        agent.hooks.push(Box::new(Watch(move |event: Event| {
            if let Event::Committed(group) = event {
                store.lock().unwrap().extend_from_slice(group);
            }
            Ok(())
        })));
        let outcome = agent.run("task");
        check_history(&json!(agent.memory.messages)).unwrap();
        assert_eq!(results(&agent), *echo.0.lock().unwrap());
        assert_eq!(agent.memory.messages, *stored.lock().unwrap());
        if outcome != Outcome::Stopped("enough".into()) {
            assert_eq!((stop_at, outcome), (11, Outcome::Answered("ok".into())));
            break;
        }
    }
}

#[test]
fn a_hook_edits_only_what_is_sent_and_a_refusal_keeps_its_place() {
    struct Censor;
    impl Hook for Censor {
        fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
            messages[1].content = "edited".into();
            Ok(())
        }
        fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
            assert!(!only_reads, "a tool that doesn't say is taken to write");
            Ok(call.function.arguments.contains("bad").then(|| "no".to_string()))
        }
    }
    let (mut agent, echo) = agent_with(say(""));
    let model = Scripted::new([echoes(&["bad", "a", "bad", "b"]), say("ok")]);
    agent.model = model.clone();
    agent.hooks.push(Box::new(Censor));
    agent.run("task");
    assert_eq!(results(&agent), ["Error: no", "a", "Error: no", "b"]);
    assert_eq!(*echo.0.lock().unwrap(), ["a", "b"]);
    assert_eq!(model.requests()[1].messages[1].content, "edited");
    assert_eq!(agent.memory.messages[0].content, "task");
}

#[test]
fn an_executor_that_gives_up_still_leaves_a_result_for_each_call() {
    struct Idle;
    impl Executor for Idle {
        fn run(&self, _: &Registry, _: &[ToolCall]) -> Vec<Observation> {
            Vec::new()
        }
    }
    let (mut agent, _) = agent_with(echoes(&["a", "b"]));
    agent.executor = Box::new(Idle);
    assert_eq!(agent.run("task"), Outcome::Answered("ok".into()));
    assert_eq!(results(&agent), ["Error: the call was not run"; 2]);
}

#[test]
fn a_hook_can_stop_a_model_in_the_middle_of_its_text() {
    struct Chatty;
    impl Model for Chatty {
        fn chat(&self, _: &Request, on_text: OnText) -> Result<Reply> {
            on_text("Once")?;
            Ok(say("Once upon a time"))
        }
    }
    let mut agent = Agent::new(Arc::new(Chatty));
    agent.hooks.push(Box::new(Watch(|event: Event| match event {
        Event::Text(text) => Err(Stop(text.into()).into()),
        _ => Ok(()),
    })));
    assert_eq!(agent.run("task"), Outcome::Stopped("Once".into()));
    assert_eq!(agent.memory.messages.len(), 1);
}

#[test]
fn a_stop_while_planning_ends_the_run() {
    let model = Scripted::from_fn(|request| match request.tools.is_empty() {
        true => Err(Stop("enough".into()).into()),
        false => Ok(say("ok")),
    });
    let (mut agent, _) = agent_with(say(""));
    agent.model = model.clone();
    agent.use_planner = true;
    assert_eq!(agent.run("task"), Outcome::Stopped("enough".into()));
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn resume_goes_on_without_storing_the_question_again() {
    let (mut agent, echo) = agent_with(echoes(&["a"]));
    agent.max_steps = 1;
    assert_eq!(agent.run("task"), Outcome::StepLimit(1));
    assert_eq!(agent.resume(), Outcome::Answered("ok".into()));
    assert_eq!((agent.memory.messages.len(), echo.0.lock().unwrap().len()), (4, 1));
}
