use super::run;
use lesson_kit::{Scripted, say};
use miniagent::{Agent, Outcome};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

#[tokio::test]
async fn the_answer_and_the_agent_both_come_back() {
    let agent = Agent::new(Scripted::new([say("Hello.")]));
    let (agent, outcome) = run(agent, "Hi".to_string()).await.expect("the run should succeed");
    assert!(outcome == Outcome::Answered("Hello.".into()), "return the outcome, not {outcome:?}");
    assert!(agent.memory.messages.len() == 2, "return the agent that ran: it has the conversation");
}

/// The test has one async thread. The model answers only after another request has used it.
#[tokio::test]
async fn another_request_is_served_while_the_model_thinks() {
    let (served, heard) = mpsc::channel();
    let heard = Mutex::new(heard);
    let model = Scripted::from_fn(move |_| {
        heard.lock().unwrap().recv_timeout(Duration::from_secs(5))?;
        Ok(say("Hello."))
    });
    let other_request = async { served.send(()) };
    let (result, _) = tokio::join!(run(Agent::new(model), "Hi".to_string()), other_request);
    assert!(
        matches!(result, Ok((_, Outcome::Answered(_)))),
        "nobody else was served during the run. Wait with `.await`: `join()` and `recv()` block too"
    );
}
