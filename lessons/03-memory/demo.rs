use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_memory::Notes;
use miniagent::{Agent, Memory, Message, Model, Reply, Request, Result, Role, json};
use miniagent::{console::show, memory::window};
use std::{fs, path::PathBuf, process::ExitCode};

const FACT: &str = "We close on Mondays.";
const QUESTION: &str = "Which day do we close?";

fn main() -> ExitCode {
    let about = "With it, adds the remember tool, whose notes go to NOTES_PATH.";
    Lesson::new(3, about).start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let path =
        lesson.config.get("NOTES_PATH").map_or(lesson.folder.join("notes.md"), PathBuf::from);
    show("Notes", &path.to_string_lossy());
    let mut agent = lesson.agent(lesson.client()?)?;
    Notes::open(&path)?.add_to(&mut agent);
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    heading("A chat, saved and opened again");
    let file = lesson.folder.join("memory.json");
    let mut agent = small_agent(lesson)?;
    agent.memory = Memory::open(&file)?;
    show_turn(&mut agent, FACT);
    show_turn(&mut agent, "Compute 12*4");
    drop(agent); // as if the program had ended
    let mut agent = small_agent(lesson)?;
    agent.memory = Memory::open(&file)?;
    for (index, message) in agent.memory.messages.iter().enumerate() {
        let calls: String = message.tool_calls.iter().map(|call| call.summary()).collect();
        println!("{index} {:?}: {}{calls}", message.role, message.content);
    }

    heading("Ask one more thing, and send only three messages");
    let mut chat = agent.memory.messages.clone();
    chat.push(Message::new(Role::User, "Thanks!"));
    send("the last three", &chat[chat.len() - 3..]);
    send("window(3)", window(&chat, 3));

    heading("The window forgets");
    show_turn(&mut agent, QUESTION);

    heading("With notes");
    let notes = lesson.folder.join("notes.md");
    let mut agent = small_agent(lesson)?;
    Notes::open(&notes)?.add_to(&mut agent);
    show_turn(&mut agent, FACT);
    print!("notes.md holds: {}", fs::read_to_string(&notes)?);

    heading("A new agent, with an empty memory and the same notes");
    let mut agent = small_agent(lesson)?;
    Notes::open(&notes)?.add_to(&mut agent);
    show_turn(&mut agent, QUESTION);
    Ok(())
}

/// A window of three overflows at once. The usual fifty would only take longer.
fn small_agent(lesson: &Lesson) -> Result<Agent> {
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    agent.window = 3;
    Ok(agent)
}

/// The scripted model checks a history by the same rules as a strict server.
fn send(label: &str, messages: &[Message]) {
    let roles: Vec<Role> = messages.iter().map(|message| message.role).collect();
    match Scripted::new([say("You're welcome.")]).ask(messages.to_vec()) {
        Ok(answer) => println!("{label} {roles:?}: {answer}"),
        Err(error) => println!("{label} {roles:?}: {error}"),
    }
}

/// Like a real model, the script knows the closing day only if the request mentions it.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there is no question")?;
    let has_notes = request.tools.iter().any(|tool| tool["name"] == "remember");
    let told = request.messages.iter().any(|message| message.content.contains(FACT));
    Ok(match last.content.as_str() {
        FACT if has_notes => call("remember", json!({"fact": FACT})),
        QUESTION if told => say("On Mondays."),
        QUESTION => say("You haven't told me."),
        FACT | "Noted." => say("Got it."),
        _ if last.role == Role::Tool => say(&format!("It is {}.", last.content)),
        task => call("calculator", json!({"expression": task.trim_start_matches("Compute ")})),
    })
}
