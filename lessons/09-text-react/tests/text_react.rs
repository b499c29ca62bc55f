use lesson_kit::{Scripted, Server, call, calls, offline_config, say, tempdir, with_usage};
use lesson_text_react::{TextReact, parse};
use miniagent::{
    Agent, Message, Model, OnText, Outcome, Reply, Request, Result, Role, Usage, json,
};
use miniagent::{guards, model::client::Client, tools::calculator::Calculator};
use std::sync::Arc;

/// The messages of the example, which follow the system prompt.
const EXAMPLE: usize = 6;
const ACT: &str = "Thought: multiply\nAction: calculator\nAction Input: {\"expression\":\"6*7\"}";

fn agent(model: Arc<dyn Model>) -> Agent {
    let mut agent = Agent::new(Arc::new(TextReact::new(model)));
    agent.tools.add(Calculator);
    guards::attach(&mut agent, |_, _| {});
    agent
}

fn request() -> Request {
    Request { messages: vec![Message::new(Role::User, "Hi")], tools: vec![json!({"name": "a"})] }
}

#[test]
fn an_action_is_found_however_it_is_formatted() {
    let replies = [
        "Action: calc\nAction Input: ARGS",
        "**Action:** calc\n**Action Input:** ARGS",
        "**Action**: **calc**\r\n**Action Input**: `ARGS`\r\n",
        "**Action: calc**\n**Action Input: ARGS**",
        "```text\nThought: hm\nAction: `calc`\nAction Input: ARGS\n```",
        "Action: calc\nAction Input:\n```json\nARGS\n```",
        "Thought：算一下\nAction：calc\nAction Input：　ARGS</s>",
        "### action:\ncalc\n\n### ACTION_INPUT:\nARGS<|im_end|>",
        "1. Thought 1: hm\n2. Action 1: [calc]\n3. Action Input 1: ARGS</tool_call>",
        "* **Action:** calc\n- **Action Input:** ARGS",
        "Action: calc Action Input: ARGS",
        "Action: calc\nAction Input: ARGS\nObservation: 9\nAction: rm\nAction Input: {}",
        "Action: calc\nAction Input: ARGS\nFinal Answer: 9",
        "Thought: I can't give the Final Answer: not yet.\nAction: calc\nAction Input: ARGS",
    ];
    let arguments = json!({"text": "} ```\nObservation: x Final Answer: ：</s>"});
    for reply in replies {
        let parsed = parse(&reply.replace("ARGS", &format!("{arguments:#}")));
        let calls = parsed.unwrap_or_else(|error| panic!("{error}: {reply}")).tool_calls;
        assert_eq!(calls.len(), 1, "{reply}");
        assert_eq!(calls[0].summary(), format!("calc({arguments})"), "{reply}");
    }
}

#[test]
fn an_answer_loses_its_formatting() {
    let replies = [
        "Thought: done\nFinal Answer: 42",
        "**Final Answer:** 42",
        "**Final Answer**：42",
        "**Final Answer: 42**",
        "__Final Answer: 42__",
        "```\nFinal Answer: 42\n```</s>",
        "final answer:\n42\n</answer><|im_end|>",
        "<answer>Final Answer: 42</answer>",
        "Thought: I know it. Final Answer: 42",
        "Action: None\nAction Input: N/A\nFinal Answer: 42",
    ];
    for reply in replies {
        assert_eq!(parse(reply).unwrap(), say("42").message, "{reply}");
    }
}

#[test]
fn an_answer_keeps_what_is_its_own() {
    let answers = [
        "**42**",
        "```sh\nls\n```",
        "<b>42</b>",
        "Vec<u8>",
        "Notes\nAction: order tea",
        "价格：42",
    ];
    for answer in answers {
        for label in ["Final Answer:", "**Final Answer:**"] {
            assert_eq!(parse(&format!("{label} {answer}")).unwrap().content, answer);
        }
    }
}

#[test]
fn a_malformed_reply_is_told_its_fault() {
    let cases = [
        ("", "neither"),
        ("It is 42.", "neither"),
        ("Final Answer: </s>", "empty"),
        ("Observation: 42\nFinal Answer: 42", "only a tool"),
        ("Action: calc\nObservation: 9\nAction Input: {}", "needs an Action Input"),
        ("Action: use the calculator\nAction Input: {}", "name"),
        ("Action: calc\nAction Input: 6*7\nObservation: {}", "JSON object"),
        ("Action: calc\nAction Input: {\"a\": \"cut sh", "JSON object"),
    ];
    for (reply, fault) in cases {
        assert!(parse(reply).unwrap_err().to_string().contains(fault), "{reply}");
    }
}

#[test]
fn an_answer_in_the_place_of_a_tools_name_is_an_answer() {
    for reply in ["Action: Final Answer: 42", "**Action:** **Final Answer:** 42"] {
        let message = parse(reply).unwrap();
        assert_eq!((message.content.as_str(), message.tool_calls.len()), ("42", 0), "{reply}");
    }
    assert!(parse("Action: calc\nFinal Answer: 42").is_err());
}

#[test]
fn the_server_sees_only_text_and_the_real_observation() {
    let invented = format!("{ACT}\nObservation: 41\nFinal Answer: 41");
    let server = Server::scripted(Scripted::new([say(&invented), say("Final Answer: 42")]));
    let mut config = offline_config(tempdir().unwrap().path());
    config.set("LLM_LOCAL_URL", &server.url);
    let mut agent = agent(Arc::new(Client::new(&config).unwrap()));
    assert_eq!(agent.run("6*7?"), Outcome::Answered("42".into()));

    let body = server.received()[1].json();
    assert!(body.get("tools").is_none());
    assert!(body["messages"][0]["content"].as_str().unwrap().contains("\"calculator\""));
    assert_eq!(body["messages"][EXAMPLE + 2], json!({"role": "assistant", "content": ACT}));
    assert_eq!(
        body["messages"][EXAMPLE + 3],
        json!({"role": "user", "content": "Observation: 42"})
    );
    assert_eq!(agent.memory.messages[2].role, Role::Tool, "memory keeps the ordinary form");
}

#[test]
fn the_example_is_in_our_own_format_and_stays_out_of_memory() {
    let model = Scripted::new([say("Final Answer: Hello")]);
    let mut agent = agent(model.clone());
    agent.run("Hi");

    let sent = &model.requests()[0].messages;
    let calls = [2, 4, 6].map(|index| parse(&sent[index].content).unwrap().tool_calls.len());
    assert_eq!(calls, [1, 1, 0]);
    assert_eq!(sent[EXAMPLE + 1].content, "Hi");
    assert_eq!(agent.memory.messages.len(), 2);
}

#[test]
fn the_strategy_can_change_in_the_middle_of_a_chat() {
    let sum = |text| ("calculator", json!({"expression": text}));
    let mut agent = agent(Scripted::new([]));
    agent.model = Scripted::new([calls([sum("1+1"), sum("2+2")])]);
    agent.max_steps = 1;
    agent.run("Add");
    let model = Scripted::new([say("Final Answer: 2 and 4")]);
    agent.model = guards::around(Arc::new(TextReact::new(model.clone())), Box::new(|_, _| {}));
    agent.run("Well?");
    let sent = &model.requests()[0].messages[EXAMPLE + 1..];
    let roles: Vec<Role> = sent.iter().map(|message| message.role).collect();
    assert_eq!(roles, [Role::User, Role::Assistant].repeat(4)[..7]);
    assert!(sent[3].content.contains("2+2") && sent[3].tool_calls.is_empty());
    assert_eq!(sent[4].content, "Observation: 4");
    assert!(sent[5].content.contains("unanswered") && sent[6].content == "Well?");
}

#[test]
fn a_retry_names_the_fault_drops_the_invention_and_is_counted() {
    let replies = [with_usage(say("Observation: 41"), 10, 1), with_usage(say(ACT), 20, 2)];
    let model = Scripted::new(replies);
    let reply = TextReact::new(model.clone()).chat(&request(), &mut |_| Ok(())).unwrap();
    assert_eq!(reply.usage, Some(Usage { prompt_tokens: 30, completion_tokens: 3 }));
    let second = json!(model.requests()[1].messages).to_string();
    assert!(second.contains("only a tool") && !second.contains("41"));
}

#[test]
fn retries_are_bounded_and_leave_no_trace_in_memory() {
    let model = Scripted::from_fn(|_| Ok(say("Nice weather.")));
    let mut agent = agent(model.clone());
    let Outcome::Failed(error) = agent.run("6*7?") else { panic!("it should fail") };
    assert!(error.contains("3 times") && error.contains("Nice weather."), "{error}");
    assert_eq!((model.requests().len(), agent.memory.messages.len()), (3, 1));
}

#[test]
fn a_question_with_no_tools_and_a_native_call_both_pass_through() {
    let inner = Scripted::new([say("1. Brew"), call("a", json!({}))]);
    let model = TextReact::new(inner.clone());
    assert_eq!(model.ask(request().messages).unwrap(), "1. Brew");
    assert_eq!(inner.requests()[0].messages, request().messages);
    assert_eq!(model.chat(&request(), &mut |_| Ok(())).unwrap().message.tool_calls.len(), 1);
}

#[test]
fn an_action_inside_thinking_is_not_run() {
    let thinking = format!("<think>\nI could write:\n{ACT}\n</think>\nFinal Answer: 42");
    let mut agent = agent(Scripted::new([say(&thinking)]));
    assert_eq!(agent.run("6*7?"), Outcome::Answered("42".into()));
    assert_eq!(agent.memory.messages.len(), 2);
}

#[test]
fn a_full_context_keeps_the_question_and_cuts_the_results() {
    const ROOM: usize = 5000;
    let model = Scripted::from_fn(|request| {
        let sent = json!(request.messages).to_string();
        if sent.len() > ROOM {
            return Err("context_length_exceeded".into());
        }
        assert!(sent.contains("What is the total?"), "the question was lost: {sent}");

        // Each step makes another long call, which fails.
        let steps = sent.matches("Observation: Error").count();
        let input = json!({"expression": format!("{steps}{}", "?".repeat(900))});
        let action = format!("Action: calculator\nAction Input: {input}");
        Ok(say(if steps < 5 { &action } else { "Final Answer: 42" }))
    });
    let outcome = agent(model.clone()).run("What is the total?");
    assert_eq!(outcome, Outcome::Answered("42".into()));
    assert!(model.requests().iter().any(|sent| json!(sent.messages).to_string().len() > ROOM));
}

struct LetterByLetter(String);

impl Model for LetterByLetter {
    fn chat(&self, _request: &Request, on_text: OnText) -> Result<Reply> {
        self.0.chars().try_for_each(|letter| on_text(&letter.to_string()))?;
        Ok(say(&self.0))
    }
}

#[test]
fn streamed_text_ends_at_an_invented_observation() {
    let inner = LetterByLetter(format!("{ACT}\n**Observation:** 41\nFinal Answer: 41"));
    let (model, mut shown) = (TextReact::new(Arc::new(inner)), String::new());
    let reply = model.chat(&request(), &mut |text| {
        shown += text;
        Ok(())
    });
    assert_eq!((shown, reply.unwrap().message.content), (format!("{ACT}\n"), "multiply".into()));
    assert!(model.chat(&request(), &mut |_| Err("stop".into())).is_err());
}
