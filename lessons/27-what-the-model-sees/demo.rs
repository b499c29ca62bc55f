//! `cargo lesson 27`: one request, as the model sees it.

mod wiring;

use lesson_kit::{Lesson, heading};
use lesson_what_the_model_sees::{END_OF_TURN, TokenModel, shop, text_of};
use miniagent::{Result, console::print_answer};
use std::{process::ExitCode, slice};

/// The model is less sure what to do with this question, because it names no file.
const VAGUE_QUESTION: &str = "When do you open?";

fn main() -> ExitCode {
    Lesson::new(27, "With --local, it looks inside the real model, on your own question.")
        .option("--record FILE", "with --local: save the model's answers")
        .start(
            |lesson| wiring::recorded(lesson, include_str!("recordings/demo.jsonl"), show),
            |lesson| wiring::real(lesson, show),
        )
}

fn show(lesson: &Lesson, model: &TokenModel) -> Result<()> {
    let task = lesson.task.as_deref();
    let prompt = model.prompt(&shop::request(task.unwrap_or(shop::QUESTION)))?;

    heading(&format!("The request, as one text of {} tokens", prompt.len()));
    print_answer(&text_of(&prompt));

    heading("What the model writes");
    print_answer(&model.write(&prompt, 100, |_| 0)?);

    heading("Tokens");
    for text in ["We have seven tins of sencha.", "我们有七罐煎茶。"].into_iter().chain(task)
    {
        show_tokens(model, text)?;
    }

    let question = task.unwrap_or(VAGUE_QUESTION);
    heading(&format!("The first token after {question:?}"));
    show_chances(model, question)?;

    heading("When it may not end its turn");
    let invented = model.write(&prompt, 46, |candidates| {
        if candidates[0].token.bytes == END_OF_TURN.as_bytes() { 1 } else { 0 }
    })?;
    print_answer(&invented);
    Ok(())
}

fn show_tokens(model: &TokenModel, text: &str) -> Result<()> {
    let tokens = model.tokens(text)?;
    let pieces: Vec<String> = tokens.iter().map(|token| text_of(slice::from_ref(token))).collect();
    print_answer(&format!("{text} has {} tokens: {}", tokens.len(), pieces.join("|")));
    Ok(())
}

fn show_chances(model: &TokenModel, question: &str) -> Result<()> {
    let candidates = model.next(&model.prompt(&shop::request(question))?)?;
    let percent = |score: f64, temperature: f64| {
        let weight = |score: f64| ((score - candidates[0].score) / temperature).exp();
        let total: f64 = candidates.iter().map(|candidate| weight(candidate.score)).sum();
        100.0 * weight(score) / total
    };

    print_answer("token          score   temperature 0.3   temperature 1");
    for candidate in candidates.iter().take(5) {
        let (text, score) = (text_of(slice::from_ref(&candidate.token)), candidate.score);
        let (cold, warm) = (percent(score, 0.3), percent(score, 1.0));
        print_answer(&format!("{text:<14}{score:>6.1}{cold:>17.0}%{warm:>15.0}%"));
    }
    Ok(())
}
