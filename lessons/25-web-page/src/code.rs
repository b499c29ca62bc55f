//! Highlighted code. The colours are classes, so one rendering serves both themes.

use html_escape::encode_double_quoted_attribute as escape;
use std::sync::LazyLock;
use syntect::html::{ClassStyle, ClassedHTMLGenerator};
use syntect::{parsing::SyntaxSet, util::LinesWithEndings};

/// Grammars are regular expressions, and slow on minified or huge files. Those are shown plain.
const MAX_BYTES: usize = 100_000;
const MAX_LINE_BYTES: usize = 2_000;

/// Loaded when it is first needed, and then shared by every thread.
static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);

/// Renders a block of code. `language` is a name or a file extension; an unknown one is plain text.
pub fn render_code(text: &str, language: &str) -> String {
    let body = highlight(text, language).unwrap_or_else(|| escape(text).into());
    let language = escape(language);
    format!(r#"<figure class="code" data-language="{language}"><pre>{body}</pre></figure>"#)
}

fn highlight(text: &str, language: &str) -> Option<String> {
    if text.len() > MAX_BYTES || text.lines().any(|line| line.len() > MAX_LINE_BYTES) {
        return None;
    }
    let name = language.split([' ', ',']).next()?.to_lowercase();
    let grammar = GRAMMARS.find_syntax_by_token(nearest_grammar(&name))?;
    let classes = ClassStyle::SpacedPrefixed { prefix: "s-" };
    let mut generator = ClassedHTMLGenerator::new_with_class_style(grammar, &GRAMMARS, classes);
    for line in LinesWithEndings::from(text) {
        generator.parse_html_for_line_which_includes_newline(line).ok()?;
    }
    Some(generator.finalize())
}

/// Names that models use and syntect does not know.
fn nearest_grammar(language: &str) -> &str {
    match language {
        "ts" | "typescript" | "jsx" | "tsx" | "mjs" => "js",
        "shell" | "console" => "sh",
        "jsonl" | "jsonc" => "json",
        "toml" | "ini" => "properties",
        "csharp" => "cs",
        other => other,
    }
}
