//! Stages 1 to 5: from one message to the loop.

use super::run::Run;
use crate::stand_in::roles;
use crate::{items, shop, text};

pub fn stage_1(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["Hello"])?;
    let last = items(&run.request(0)["messages"]).last();
    let asked = last.is_some_and(|message| text(&message["content"]).trim() == "Hello");
    run.expect(asked, "Send the line that you read from stdin, as the `user` message.")?;

    let only_content = run.printed("Hello! How can I help?") && !run.printed("\"role\"");
    run.expect(only_content, "Print the `content` of the model's message, and no other field.")
}

pub fn stage_2(program: &str) -> Result<(), String> {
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

pub fn stage_3(program: &str) -> Result<(), String> {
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

pub fn stage_4(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["What does hours.txt say?"])?;
    let not_found = run.printed("Os {") || run.printed("os error");
    let advice = "Your tool did not find the file. Take the path with `as_str`. \
        `arguments[\"path\"].to_string()` keeps the quotes, and no file has quotes in its name.";
    run.expect(!not_found, advice)?;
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

pub fn stage_5(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["Follow note.txt"])?;
    let went_on = run.printed("stock.txt says");
    run.expect(went_on, "The second reply has a call too. Loop until a reply has no calls.")?;
    let answered = run;

    for question in ["Read prices.txt", "Call delete_file {}", "Call read_file {}"] {
        let run = Run::new(program, &[question])?;
        let told = run.results().iter().any(|result| result.to_lowercase().starts_with("error"));
        run.expect(told, "This call fails. Send `Error: ` and the cause as its result.")?;
    }

    // With no bound, the server's own bound refuses the program, and `Run::new` says so.
    let run = Run::new(program, &["Read hours.txt again and again"])?;
    let last_lines = run.lines_after("hours.txt");
    run.expect(!last_lines.is_empty(), "After the loop, print that there was no answer.")?;

    let advice = "The line for \"no answer\" is missing, or it is also printed after an answer. \
        Leave the loop with `return Ok(())`. After `break`, the lines below the loop still run.";
    answered.expect(last_lines != answered.lines_after("stock.txt says"), advice)
}
