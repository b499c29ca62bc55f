use lesson_kit::{Lesson, Scripted, heading, say, show_turn};
use lesson_text_react::TextReact;
use miniagent::{Result, console::show};
use std::{process::ExitCode, sync::Arc};

const TASK: &str = "What do 17 tins of sencha cost at 12.5 each?";
const INVENTS_A_RESULT: &str = r#"**Thought:** I should multiply.
**Action:** calculator
**Action Input:** {"expression": "17*12.5"}
**Observation:** 202.5
**Final Answer:** They cost 202.50."#;

fn main() -> ExitCode {
    Lesson::new(9, "With --live, the model calls tools by writing text.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let model = Arc::new(TextReact::new(lesson.client()?));
    lesson.chat(&mut lesson.agent(model)?)
}

fn demo(lesson: &Lesson) -> Result<()> {
    heading("A model that can only write text");
    show_turn(&mut lesson.agent(Scripted::new([say(INVENTS_A_RESULT)]))?, TASK);

    heading("The same reply, through TextReact");
    let model = Scripted::new([say(INVENTS_A_RESULT), say("Final Answer：They cost 212.50.</s>")]);
    show_turn(&mut lesson.agent(Arc::new(TextReact::new(model.clone())))?, TASK);

    heading("The end of what the model was sent in step 2");
    let request = &model.requests()[1];
    eprintln!("tools: {:?}", request.tools);
    // Before these three come the system prompt and the example.
    for message in &request.messages[request.messages.len() - 3..] {
        show(&format!("{:?}", message.role), &message.content);
    }

    heading("A model that never gets the format");
    let model = Scripted::from_fn(|_| Ok(say("Action: calculator\nAction Input: 17 times 12.5")));
    show_turn(&mut lesson.agent(Arc::new(TextReact::new(model)))?, TASK);
    Ok(())
}
