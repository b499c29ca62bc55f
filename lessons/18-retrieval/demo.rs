mod course;

use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_retrieval::{Embedder, Library, terms};
use miniagent::console::{harmless, show};
use miniagent::{Registry, Reply, Request, Result, Role, ToolCall};
use miniagent::{executor::OUTPUT_CAP, executor::run_call, json};
use std::{fs, process::ExitCode};

fn main() -> ExitCode {
    Lesson::new(18, "With it, the agent searches its workspace: by default, this course's pages.")
        .command("--search WORDS", "print what the tool finds, and ask no model", search)
        .start(demo, live)
}

/// The tool on the workspace, with search by meaning if EMBEDDING_MODEL is set.
fn add_tools(lesson: &Lesson, tools: &mut Registry) -> Result<()> {
    let jail = lesson.config.jail()?;
    // The pages go only into the lesson's own scratch folder, never into one of yours.
    if jail.root.starts_with(lesson.folder.canonicalize()?) {
        course::copy_pages(&jail.root)?;
    }

    let mut embedder = Embedder::from_config(&lesson.config)?;
    if let Some(embedder) = &mut embedder {
        embedder.file = Some(lesson.folder.join("embeddings.jsonl"));
    }
    lesson_retrieval::add_tools(tools, &jail, embedder);
    Ok(())
}

fn search(lesson: &Lesson, query: &str) -> Result<String> {
    let mut tools = Registry::default();
    add_tools(lesson, &mut tools)?;
    tools.find("search_documents")?.call(&json!({"query": query}))
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    add_tools(lesson, &mut agent.tools)?;
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let jail = lesson.config.jail()?;
    let bytes = course::copy_pages(&jail.root)?;
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    lesson_retrieval::add_tools(&mut agent.tools, &jail, None);

    heading("Too much to send");
    eprintln!("The pages hold {bytes} bytes. One tool result may hold {OUTPUT_CAP}.");

    heading("Terms");
    for text in ["Refunded orders", "龙井绿茶"] {
        eprintln!("{text} -> {:?}", terms(text));
    }

    heading("Ask the course");
    show_turn(&mut agent, "What does Landlock confine?");
    show_turn(&mut agent, "Why does a scanned receipt need OCR?");

    heading("How often is the right page found?");
    let mut library = Library::new(&jail);
    library.refresh(".")?;
    eprintln!("{}", course::hit_rates(&library, None)?);

    heading("A new file, in Chinese");
    fs::create_dir(jail.resolve("shop")?)?;
    fs::write(jail.resolve("shop/rules.md")?, "# 发货\n周一发货。\n# 退货\n退货须附发票。\n")?;
    for query in ["发票", "invoice"] {
        let call = ToolCall::new("search_documents", json!({"query": query, "path": "shop"}));
        show("Act", &call.summary());
        eprintln!("{}", harmless(&run_call(&agent.tools, &call).text));
    }
    Ok(())
}

/// Searches for the question as it stands, and then quotes from the best passage that it is sent.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("the request is empty")?;
    if last.role == Role::User {
        return Ok(call("search_documents", json!({"query": last.content, "limit": 1})));
    }
    let Some((citation, passage)) = last.content.split_once('\n') else {
        return Ok(say("I found nothing about that."));
    };
    let question = request.messages.iter().rfind(|message| message.role == Role::User);
    let wanted = terms(&question.ok_or("there is no question")?.content);
    // Long words tend to be the important ones.
    let shared = |sentence: &&str| -> usize {
        let has = terms(sentence);
        wanted.iter().filter(|term| has.contains(term)).map(|term| term.len().pow(2)).sum()
    };
    let lines: Vec<&str> = passage.lines().filter(|line| !line.starts_with("```")).collect();
    let passage = lines.join("\n").replace("\n\n", ". ").replace('\n', " ");
    let best = passage.split(". ").max_by_key(shared).unwrap_or_default().trim_end_matches('.');
    Ok(say(&format!("\"{best}.\" ({})", citation.trim_start_matches("[1] "))))
}
