//! The course's own pages as documents, and questions about them. For the demo and the benchmark.

use lesson_retrieval::{Embedder, Library};
use miniagent::Result;
use std::{fs, path::Path};

/// A question a line: its kind, the lesson that answers it, and the question, with tabs between.
/// A model wrote and labelled them. `direct` uses the subject's usual words, and `reworded` is how
/// someone might ask who does not know those.
const QUESTIONS: &str = include_str!("questions.tsv");

/// Copies each lesson's page to `folder`, as `07-jail.md` and so on, and returns their total size.
/// This lesson's page is left out: it quotes the questions, so it would be found for them.
/// Translations are left out too, since the questions are in English.
pub fn copy_pages(folder: &Path) -> Result<u64> {
    let mut bytes = 0;
    fs::create_dir_all(folder)?;
    for lesson in fs::read_dir(lesson_kit::root().join("lessons"))? {
        let lesson = lesson?;
        let (name, page) =
            (lesson.file_name().display().to_string(), lesson.path().join("README.md"));
        if name.starts_with(char::is_numeric) && name != "18-retrieval" && page.is_file() {
            bytes += fs::copy(page, folder.join(format!("{name}.md")))?;
        }
    }
    Ok(bytes)
}

pub struct Question {
    pub kind: &'static str,
    pub lesson: &'static str,
    pub text: &'static str,
}

pub fn questions() -> Result<Vec<Question>> {
    let mut questions = Vec::new();
    for line in QUESTIONS.lines().filter(|line| !line.trim().is_empty()) {
        let fields: Vec<&str> = line.split('\t').map(str::trim).collect();
        let [kind @ ("direct" | "reworded"), lesson, text] = fields[..] else {
            let form = "direct or reworded, a tab, the lesson, a tab, the question";
            return Err(format!("questions.tsv has {line:?}. Write {form}").into());
        };
        questions.push(Question { kind, lesson, text });
    }
    Ok(questions)
}

/// Where the first passage from the right page stands in the results, counted from 1.
pub fn rank(
    library: &Library,
    embedder: Option<&Embedder>,
    question: &Question,
) -> Result<Option<usize>> {
    let found = match embedder {
        Some(embedder) => library.search_with(question.text, embedder)?,
        None => library.search(question.text),
    };
    let page = format!("{}.md", question.lesson);
    Ok(found.iter().position(|passage| passage.file == page).map(|index| index + 1))
}

/// A line for each kind of question.
pub fn hit_rates(library: &Library, embedder: Option<&Embedder>) -> Result<String> {
    let mut lines = Vec::new();
    for kind in ["direct", "reworded"] {
        let (mut asked, mut first, mut top_five) = (0, 0, 0);
        for question in questions()?.iter().filter(|question| question.kind == kind) {
            let rank = rank(library, embedder, question)?;
            asked += 1;
            first += usize::from(rank == Some(1));
            top_five += usize::from(rank.is_some_and(|rank| rank <= 5));
        }
        lines.push(format!(
            "{asked} {kind} questions: first for {first}, in the top five for {top_five}"
        ));
    }
    Ok(lines.join("\n"))
}
