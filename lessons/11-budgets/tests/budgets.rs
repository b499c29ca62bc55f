use lesson_budgets::{Budget, Budgeted};
use lesson_common::tokens::estimate_text;
use lesson_kit::{Scripted, call, check_history, say, with_usage};
use miniagent::{Agent, Config, Message, Model, OnText, Outcome, Reply, Request, Result, Role};
use miniagent::{Tool, Value, json, tools::calculator::Calculator};
use std::{sync::Arc, thread, time::Duration};

fn budget(settings: &[(&str, &str)]) -> Result<Budget> {
    let mut config = Config::default();
    settings.iter().for_each(|(name, value)| config.set(name, value));
    Budget::from_config(&config)
}

/// Calls the calculator forever, at 100 tokens in and 10 out.
fn spender() -> Arc<Scripted> {
    Scripted::from_fn(|_| Ok(with_usage(call("calculator", json!({"expression": "6*7"})), 100, 10)))
}

fn agent(model: Arc<dyn Model>, budget: &Budget) -> Agent {
    let mut agent = Agent::new(model);
    agent.tools.add(Calculator);
    budget.attach(&mut agent);
    agent
}

fn reason(outcome: Outcome) -> String {
    let Outcome::Stopped(reason) = outcome else { panic!("not stopped: {outcome:?}") };
    reason
}

fn hello() -> Vec<Message> {
    vec![Message::new(Role::User, "Hello")]
}

#[test]
fn a_run_stops_at_the_token_limit_and_says_what_it_did() {
    let model = spender();
    let mut agent = agent(model.clone(), &budget(&[("BUDGET_TOKENS", "220")]).unwrap());
    let first = reason(agent.run("Go"));
    assert!(first.contains("limit of 220 tokens") && !first.contains("about"), "{first}");
    assert_eq!(first.matches(r#"- calculator({"expression":"6*7"}) -> 42"#).count(), 2);
    check_history(&json!(agent.memory.messages)).unwrap();
    assert!(reason(agent.run("Again")).ends_with("Done so far: no tool calls"));
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn the_wrapper_alone_also_says_what_was_done() {
    let budget = budget(&[("BUDGET_TOKENS", "1")]).unwrap();
    let mut agent = Agent::new(Arc::new(Budgeted::new(spender(), budget)));
    agent.tools.add(Calculator);
    assert!(reason(agent.run("Go")).ends_with("-> 42"));
}

#[test]
fn input_and_output_each_have_their_price() {
    let settings = [("BUDGET_COST", "0.5"), ("PRICE_INPUT", "1000"), ("PRICE_OUTPUT", "10000")];
    let budget = budget(&settings).unwrap();
    assert!(reason(agent(spender(), &budget).run("Go")).contains("cost limit of 0.5"));
    assert_eq!((budget.spent().calls, budget.spent().cost), (3, Some(0.6)));
}

#[test]
fn an_answer_that_crosses_the_limit_is_still_given() {
    let budget = budget(&[("BUDGET_TOKENS", "5")]).unwrap();
    let mut agent = agent(Scripted::new([with_usage(say("42"), u64::MAX, 9)]), &budget);
    assert_eq!(agent.run("Go"), Outcome::Answered("42".into()));
    assert!(reason(agent.run("Again")).contains("limit of 5 tokens"));
}

#[test]
fn the_planner_is_charged_too() {
    let model = Scripted::new([with_usage(say("1. Add"), 100, 10)]);
    let mut agent = agent(model, &budget(&[("BUDGET_TOKENS", "100")]).unwrap());
    agent.use_planner = true;
    assert!(reason(agent.run("Go")).contains("110 tokens in 1 call,"));
}

#[test]
fn agents_on_many_threads_share_one_count() {
    let budget = Budget::default();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| agent(spender(), &budget).run("Go"));
        }
    });
    assert_eq!((budget.spent().calls, budget.spent().tokens()), (80, 8800));
}

#[test]
fn missing_or_zero_usage_is_estimated_and_called_an_estimate() {
    for reply in [say("Good morning"), with_usage(say("Good morning"), 0, 0)] {
        let budget = budget(&[("BUDGET_TOKENS", "10")]).unwrap();
        let model = Budgeted::new(Scripted::new([reply]), budget.clone());
        model.ask(hello()).unwrap();
        let stop = model.ask(hello()).unwrap_err().to_string();
        assert!(stop.contains("about 13 tokens") && stop.contains("1 estimated"), "{stop}");
    }
    assert_eq!((estimate_text("green tea"), estimate_text("一杯绿茶")), (3, 4));
}

struct BreaksOff;

impl Model for BreaksOff {
    fn chat(&self, _request: &Request, on_text: OnText) -> Result<Reply> {
        on_text("Steep it")?;
        Err("broke off".into())
    }
}

#[test]
fn a_refused_call_is_free_and_half_a_reply_is_not() {
    let budget = budget(&[("BUDGET_SECONDS", "3600")]).unwrap();
    Budgeted::new(Scripted::new([]), budget.clone()).ask(hello()).unwrap_err();
    assert_eq!(budget.spent().tokens(), 0);
    let error = Budgeted::new(Arc::new(BreaksOff), budget.clone()).ask(hello()).unwrap_err();
    assert_eq!((error.to_string().as_str(), budget.spent().tokens()), ("broke off", 8));
}

#[test]
fn the_time_limit_stops_waiting_for_a_call_that_never_ends() {
    let never = Scripted::from_fn(|_| {
        loop {
            thread::park();
        }
    });
    let mut agent = agent(never, &budget(&[("BUDGET_SECONDS", "0.05")]).unwrap());
    let reason = reason(agent.run("Go"));
    assert!(reason.contains("time limit of 0.05 s") && reason.contains("Done so far"), "{reason}");
}

struct Steep;

impl Tool for Steep {
    fn spec(&self) -> Value {
        json!({"name": "steep"})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        thread::sleep(Duration::from_millis(30));
        Ok("ready".into())
    }
}

#[test]
fn the_clock_runs_through_tools_and_not_between_turns() {
    let budget = Budget::default();
    let mut agent = agent(Scripted::new([call("steep", json!({})), say("Ready.")]), &budget);
    agent.tools.add(Steep);
    assert_eq!(budget.spent().time, Duration::ZERO);
    agent.run("Go");
    let time = budget.spent().time;
    assert!(time >= Duration::from_millis(30));
    thread::sleep(Duration::from_millis(2));
    assert_eq!(budget.spent().time, time);
}

#[test]
fn a_bad_setting_is_refused_by_name() {
    let cases = [
        ("BUDGET_TOKENS", "10,000"),
        ("BUDGET_TOKENS", "-1"),
        ("BUDGET_SECONDS", "5m"),
        ("BUDGET_SECONDS", "1e99"),
        ("BUDGET_COST", "NaN"),
        ("BUDGET_COST", "1"),
        ("PRICE_INPUT", "$2"),
        ("PRICE_OUTPUT", "2"),
    ];
    for (name, value) in cases {
        let error = budget(&[(name, value)]).err().expect(value).to_string();
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn a_call_that_is_stopped_before_its_first_word_is_charged_and_the_watcher_hears_of_it() {
    let (sender, heard) = std::sync::mpsc::channel();
    let budget = Budget::default()
        .watched_by(move |usage, is_estimate| sender.send((usage, is_estimate)).unwrap());
    let model = Scripted::from_fn(|_| Err(miniagent::Stop("interrupted".into()).into()));
    assert!(Budgeted::new(model, budget.clone()).ask(hello()).is_err());

    assert!(budget.spent().usage.prompt_tokens > 0);
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), [(budget.spent().usage, true)]);
}
