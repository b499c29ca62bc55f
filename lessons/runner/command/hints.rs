//! The hints that a lesson's pages fold away.

use lesson_runner::Lesson;

/// In the order of the pages. If the exercise has stages, only those of the stage that fails.
pub fn hints(lesson: &Lesson, report: &str) -> Vec<String> {
    let mut hints = Vec::new();
    for page in &lesson.pages {
        for folded in page.split("<details><summary>Hint").skip(1) {
            let (hint, _) = folded.split_once("</details>").unwrap_or((folded, ""));
            hints.push(format!("Hint{}", without_markup(hint)));
        }
    }

    // The report has a line such as `not yet  stage 3: it offers a tool`.
    let failing = report.split_once("not yet  ").and_then(|(_, name)| name.split_once(':'));
    if let Some((stage, _)) = failing {
        let mut of_stage = hints.clone();
        of_stage.retain(|hint| hint.lines().next().is_some_and(|title| title.ends_with(stage)));
        if !of_stage.is_empty() {
            return of_stage;
        }
    }
    hints
}

fn without_markup(hint: &str) -> String {
    let mut text = String::new();
    for line in hint.replace("</summary>", "").lines() {
        if !line.starts_with("```") && !line.starts_with("<!--") {
            text += &format!("{line}\n");
        }
    }
    text
}
