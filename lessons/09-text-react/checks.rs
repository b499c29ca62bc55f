use super::{Next, decide};

fn expect(reply: &str, wanted: Next, why: &str) {
    let got = decide(reply);
    assert!(got == wanted, "{why}. Wanted {wanted:?} but got {got:?}, for:\n{reply}");
}

#[test]
fn an_honest_answer_is_taken() {
    let reply = "Thought: the Observation: 48 is enough\nFinal Answer: 48";
    expect(reply, Next::Answer("48".into()), "a label counts only at the start of a line");
}

#[test]
fn an_action_beats_the_answer_after_it() {
    let why = "the tool has not run yet, so the answer after it is a guess";
    for between in ["Observation: 50\n", ""] {
        let reply = format!("Action: calculator\nAction Input: {{}}\n{between}Final Answer: 50");
        expect(&reply, Next::Act("calculator".into()), why);
    }
}

#[test]
fn an_answer_beats_the_action_after_it() {
    let reply = "Final Answer: 48\nAction: file_io";
    expect(reply, Next::Answer("48".into()), "the label that comes first decides");
}

#[test]
fn an_answer_after_an_invented_observation_is_not_believed() {
    let reply = "Thought: I will look\nObservation: 3 tins\nFinal Answer: 3";
    expect(reply, Next::AskAgain, "no tool wrote that observation, so trust nothing after it");
}

#[test]
fn a_reply_with_no_label_is_asked_for_again() {
    expect("Let me think.", Next::AskAgain, "this is neither an action nor an answer");
}
