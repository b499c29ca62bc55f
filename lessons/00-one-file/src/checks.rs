//! The five stages. Each runs the program, and looks at what it sent and what it printed.

use crate::program::LEARNER;
use crate::stand_in::{LABEL, roles};
use crate::trial::{self, Trial};
use crate::{items, shop, text};
use serde_json::Value;
use std::process::ExitCode;

/// It is given the program to run. Its `Err` says what the program lacks.
type Check = fn(&str) -> Result<(), String>;

const STAGES: [(&str, Check); 5] = [
    ("stage_1:_it_posts_a_message_and_prints_the_reply", stage_1),
    ("stage_2:_it_keeps_the_list,_with_a_system_prompt_first", stage_2),
    ("stage_3:_it_offers_a_tool_and_prints_the_call", stage_3),
    ("stage_4:_it_runs_the_tool_by_name_and_sends_the_result", stage_4),
    ("stage_5:_it_loops,_with_a_bound,_and_sends_errors_too", stage_5),
];

/// How many stages pass, and what the next one lacks if there is a next one.
pub fn progress(program: &str) -> (usize, Option<String>) {
    for (index, (_, check)) in STAGES.iter().enumerate() {
        if let Err(lack) = check(program) {
            return (index, Some(lack));
        }
    }
    (STAGES.len(), None)
}

/// Checks the learner's program. It prints as `cargo test` does, which is what the runner reads.
pub fn report() -> ExitCode {
    let (passed, lack) = progress(LEARNER);
    for (index, (name, _)) in STAGES.iter().enumerate() {
        let result = match index {
            _ if index < passed => "ok",
            _ if index == passed => "FAILED",
            _ => "later",
        };
        println!("test {name} ... {result}");
    }

    let Some(lack) = lack else {
        println!("\ntest result: ok. {passed} passed; 0 failed\n");
        return ExitCode::SUCCESS;
    };
    println!("\n---- {} stdout ----\n{lack}\n\nfailures:", STAGES[passed].0);
    println!("\ntest result: FAILED. {passed} passed; 1 failed\n");
    ExitCode::FAILURE
}

fn stage_1(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["Hello"])?;
    let last = items(&run.request(0)["messages"]).last();
    let asked = last.is_some_and(|message| text(&message["content"]).trim() == "Hello");
    run.expect(asked, "Send the line that you read from stdin, as the `user` message.")?;

    let only_content = run.printed("Hello! How can I help?") && !run.printed("\"role\"");
    run.expect(only_content, "Print the `content` of the model's message, and no other field.")
}

fn stage_2(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["My favourite tea is oolong.", "What is my favourite tea?"])?;
    run.expect(run.requests() == 2, "Send one request for each line of stdin.")?;

    let prompt = &run.request(0)["messages"][0];
    let has_prompt = prompt["role"] == "system" && !text(&prompt["content"]).trim().is_empty();
    run.expect(has_prompt, "Start the list with a `system` message that holds instructions.")?;

    let sent = roles(run.request(1));
    run.expect(sent.len() > 2, "Make the list before the loop, and keep adding to it.")?;
    let whole = sent == ["system", "user", "assistant", "user"];
    run.expect(whole, "Add the reply too. The second list is: system, user, assistant, user.")?;
    run.expect(run.printed("Your favourite tea is oolong"), "Print each answer.")
}

fn stage_3(program: &str) -> Result<(), String> {
    // A fault in a later request belongs to a later stage.
    let run = Run::start(program, &["What does hours.txt say?"])?;
    run.expect_accepted(1)?;

    let tools = items(&run.request(0)["tools"]);
    run.expect(!tools.is_empty(), "Add `tools` to the body, beside `model` and `messages`.")?;

    let Some(tool) = tools.iter().find(|tool| tool["function"]["name"] == "read_file") else {
        return run.expect(false, "Name the tool read_file: the stand-in knows no other.");
    };
    let path = &tool["function"]["parameters"]["properties"]["path"];
    run.expect(path["type"] == "string", "Give the tool a property `path`, of type string.")?;
    let described = text(&tool["function"]["description"]).split_whitespace().count() >= 3;
    run.expect(described, "Give the tool a `description`: a sentence that says what it does.")?;

    let shown = run.printed("read_file") && run.printed("hours.txt");
    run.expect(shown, "The reply has `tool_calls`. Print the name and arguments of each call.")
}

fn stage_4(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["What does hours.txt say?"])?;
    run.expect(run.requests() > 1, "Run the call, add its result to the list, and ask again.")?;
    let advice = "The result's `content` should be the text of the file. \
        Take text from a `Value` with `as_str`, because `to_string` adds quotes.";
    run.expect(run.sent(shop::HOURS), advice)?;
    run.expect(run.printed("hours.txt says"), "Print the answer to the second request.")?;

    let run = Run::new(program, &["Read hours.txt and stock.txt"])?;
    let both = run.sent(shop::HOURS) && run.sent(shop::STOCK);
    run.expect(both, "This reply has two calls. Run each, with the path in its `arguments`.")?;

    let run = Run::new(program, &[r#"Call delete_file {"path":"hours.txt"}"#])?;
    run.expect(!run.sent(shop::HOURS), "This call is not to read_file. Look at its name.")?;

    let run = Run::new(program, &["Read hours.txt", "Hello"])?;
    let kept = roles(run.request(2)).ends_with(&["tool", "assistant", "user"]);
    run.expect(kept, "Add the final answer to the list too, for the next question.")
}

fn stage_5(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["Follow note.txt"])?;
    let went_on = run.printed("stock.txt says");
    run.expect(went_on, "The second reply has a call too. Loop until a reply has no calls.")?;

    for question in ["Read prices.txt", "Call delete_file {}", "Call read_file {}"] {
        let run = Run::new(program, &[question])?;
        let told = run.results().iter().any(|result| result.to_lowercase().starts_with("error"));
        run.expect(told, "This call fails. Send `Error: ` and the cause as its result.")?;
    }

    // With no bound, the server's own bound refuses the program, and `Run::new` says so.
    let run = Run::new(program, &["Read hours.txt again and again"])?;
    let last_line = run.trial.output.trim_end().lines().last().unwrap_or_default();
    let said = !last_line.starts_with(LABEL) && !last_line.contains("hours.txt");
    run.expect(said, "When the loop reaches its bound, print a line that tells the user.")
}

/// A trial, with ways to say what was wrong in it.
struct Run {
    questions: String,
    trial: Trial,
}

impl Run {
    /// Fails unless the program sends something, is never refused, and ends.
    fn new(program: &str, questions: &[&str]) -> Result<Run, String> {
        let run = Run::start(program, questions)?;
        run.expect_accepted(run.requests())?;
        run.expect(run.trial.ended, "The program did not end. It should end when stdin does.")?;
        run.expect(run.requests() > 0, "No request came. Read stdin, and post to LLM_URL.")?;
        Ok(run)
    }

    fn start(program: &str, questions: &[&str]) -> Result<Run, String> {
        match trial::run(program, questions) {
            Ok(trial) => Ok(Run { questions: questions.join("  and then  "), trial }),
            Err(error) => Err(format!("The program could not be started: {error}")),
        }
    }

    /// Fails if the server refused one of the first `count` requests.
    fn expect_accepted(&self, count: usize) -> Result<(), String> {
        for exchange in self.trial.exchanges.iter().take(count) {
            if let Err(reason) = &exchange.response {
                return self.expect(false, &format!("The server refused a request: {reason}."));
            }
        }
        Ok(())
    }

    /// If `holds` is false, the error has the advice, the questions and the end of the output.
    fn expect(&self, holds: bool, advice: &str) -> Result<(), String> {
        if holds {
            return Ok(());
        }
        let mut lack = format!("{advice}\nThe check typed: {}\nThe output ended:", self.questions);
        let lines: Vec<&str> = self.trial.output.lines().collect();
        for line in &lines[lines.len().saturating_sub(6)..] {
            lack += &format!("\n  | {}", &line[..line.floor_char_boundary(160)]);
        }
        Err(lack)
    }

    fn requests(&self) -> usize {
        self.trial.exchanges.len()
    }

    /// The body of a request, or `null` if there were not that many.
    fn request(&self, index: usize) -> &Value {
        match self.trial.exchanges.get(index) {
            Some(exchange) => &exchange.request,
            None => &Value::Null,
        }
    }

    /// The results of tools in the last request.
    fn results(&self) -> Vec<&str> {
        let mut results = Vec::new();
        for message in items(&self.request(self.requests() - 1)["messages"]) {
            if message["role"] == "tool" {
                results.push(text(&message["content"]));
            }
        }
        results
    }

    fn sent(&self, words: &str) -> bool {
        self.results().iter().any(|result| result.contains(words))
    }

    /// Whether the program printed these words. The server's lines do not count.
    fn printed(&self, words: &str) -> bool {
        self.trial.output.lines().any(|line| !line.starts_with(LABEL) && line.contains(words))
    }
}
