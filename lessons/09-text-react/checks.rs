use super::parse;

const ACTION: &str = "Action: stock\nAction Input: {\"tea\": \"sencha\"}";
const CALL: &str = r#"a call of stock({"tea":"sencha"})"#;

fn expect(reply: &str, wanted: &str, why: &str) {
    let got = match parse(reply) {
        Err(_) => "an error".to_string(),
        Ok(message) => match &message.tool_calls[..] {
            [] => format!("the answer {:?}", message.content),
            [call] => format!("a call of {}", call.summary()),
            calls => format!("{} calls", calls.len()),
        },
    };
    assert!(got == wanted, "{why}. Wanted {wanted}, but got {got}, for:\n{reply}");
}

#[test]
fn an_action_becomes_a_call() {
    expect(&format!("Thought: I will look\n{ACTION}"), CALL, "these lines ask for a tool");
}

#[test]
fn a_final_answer_loses_its_label() {
    let reply = "Thought: the Observation: 48 is enough\nFinal Answer: 48";
    expect(reply, r#"the answer "48""#, "a label counts only at the start of a line");
}

#[test]
fn the_first_label_decides() {
    let why = "the tool has not run yet, so all that follows its input is a guess";
    for rest in ["Observation: 50\nFinal Answer: 50", "Final Answer: 50", ACTION] {
        expect(&format!("{ACTION}\n{rest}"), CALL, why);
    }
    expect(&format!("Final Answer: 48\n{ACTION}"), r#"the answer "48""#, "the answer came first");
}

#[test]
fn an_invented_observation_is_an_error() {
    let reply = "Thought: I will look\nObservation: 3 tins\nFinal Answer: 3";
    expect(reply, "an error", "no tool wrote that observation, so trust nothing after it");
}

#[test]
fn a_broken_reply_is_an_error_and_is_never_guessed_at() {
    expect("Let me think.", "an error", "this is neither an action nor an answer");
    expect("Action: stock", "an error", "this action has no input");
    expect("Action: stock\nAction Input: some sencha", "an error", "this input is not JSON");
}
