//! The diagram library misreads a line with several arrows. So this reads a flowchart strictly,
//! and writes it again with one box or one arrow on each line.

use miniagent::Result;
use regex::Regex;
use std::sync::LazyLock;

/// A line that is no box, or else one box and what follows it.
const STEP: &str = r#"(?xm) \A \s* (?:
      (?<setting> %%.* | (?: graph | flowchart | subgraph | end | direction | style | classDef
        | class | linkStyle | click ) (?: \ [^;>\n]* )? ) (?: ; | $ )
    | (?<id> \w+ (?: -\w+ )* ) \ * (?<shape> (?: [\[({]+ "[^"\n]*" [\])}]+ | [\[>]+ [^\[\]"\n]* \]+
        | \(+ [^()"\n]* \)+ | \{+ [^{}"\n]* \}+ )? (?: :::\w+ )? ) [\ \t]*
      (?: (?<and> & ) | ; | %%.* | $
        | (?<arrow> <? (?: -{2,}[->] | ={2,}[=>] | -\.+->? | --[ox]\b ) )
          (?: \ * \| (?<label> [^|;\n]* ) \| )?
        | (?<tail> -- | == | -\. ) (?<words> [^|;\n]+? ) (?<head> -{2,}[->] | ={2,}[=>] | \.+->? )
      ) )"#;
static STEPS: LazyLock<Regex> = LazyLock::new(|| Regex::new(STEP).expect("a valid pattern"));

/// Two such groups make this many arrows, squared.
const MAX_JOINED: usize = 20;

pub(crate) fn simplify(source: &str) -> Result<String> {
    // The library takes an apostrophe for the start of a quotation.
    let source = source.replace('\'', "’");
    let mut rest = source.trim();
    let mut simple = String::new();
    // In `A & B --> C & D`, each box before the arrow points to each box after it.
    let (mut before, mut arrow, mut after) = (Vec::new(), String::new(), Vec::new());

    while let Some(step) = STEPS.captures(rest) {
        let part = |name| step.name(name).map_or("", |found| found.as_str().trim());
        rest = &rest[step[0].len()..];
        // It also takes `-` in a name for an arrow. This is another hyphen, which looks the same.
        let id = part("id").replace('-', "\u{2010}");
        simple += &format!("{}{id}{}\n", part("setting"), part("shape"));
        for start in &before {
            simple += &format!("{start} {arrow} {id}\n");
        }
        after.push(id);
        if after.len() > MAX_JOINED {
            return Err(format!("it joins over {MAX_JOINED} boxes with &").into());
        }
        if part("and").is_empty() {
            before = std::mem::take(&mut after);
            arrow = [part("arrow"), part("tail"), part("head")].concat();
            match [part("label"), part("words")].concat().trim_matches('"') {
                "" if arrow.is_empty() => before.clear(),
                "" => {}
                label => arrow += &format!("|{label}|"),
            }
        }
    }
    match rest.trim().lines().next() {
        Some(line) => Err(format!("{line:?} is not understood").into()),
        None if !before.is_empty() => Err("its last arrow leads nowhere".into()),
        None => Ok(simple),
    }
}
