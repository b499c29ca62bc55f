//! No modules of a crate import each other in a circle, so that a crate can be read in order.
//!
//! A module counts together with the modules inside it. A name that a parent only passes on, with
//! `use`, counts as an import of the module that defines it.

use lesson_runner::root;
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// Such as `["routes", "chat"]`.
type Name = Vec<String>;
/// The paths that each module's file mentions, from the top of the crate.
type Crate = BTreeMap<Name, Vec<Name>>;

static COMMENTS_AND_TEXTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"//.*|'\\?"'|"(?s:\\.|[^"\\])*""#).unwrap());
static INNERMOST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([\w:]+::)\{([^{}]*)\}").unwrap());
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)+").unwrap());

/// Each path in the code, with `a::{b, c}` written out as `a::b` and `a::c`.
pub fn paths(code: &str) -> Vec<Name> {
    let mut code = COMMENTS_AND_TEXTS.replace_all(code, "").into_owned();

    while INNERMOST.is_match(&code) {
        let write_out = |found: &regex::Captures| {
            let items = found[2].split(',').map(|item| format!("{}{}", &found[1], item.trim()));
            items.collect::<Vec<_>>().join(",")
        };
        code = INNERMOST.replace_all(&code, write_out).into_owned();
    }

    PATH.find_iter(&code)
        .map(|path| path.as_str().split("::").map(String::from).collect())
        .collect()
}

fn from_the_top(module: &Name, path: &Name) -> Name {
    let mut whole = module.clone();
    for word in path {
        match word.as_str() {
            "crate" => whole.clear(),
            "super" => whole.truncate(whole.len().saturating_sub(1)),
            "self" => {}
            _ => whole.push(word.clone()),
        }
    }
    whole
}

fn read_crate(source: &Path) -> Crate {
    let mut modules = Crate::new();
    for file in crate::files(source, "rs") {
        let relative = file.strip_prefix(source).unwrap().with_extension("");
        let mut name: Name = relative.iter().map(|part| part.display().to_string()).collect();
        name.pop_if(|last| ["lib", "mod", "main"].contains(&last.as_str()));

        let code = fs::read_to_string(&file).unwrap();
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let paths = paths(code).into_iter().map(|path| from_the_top(&name, &path));
        modules.entry(name.clone()).or_default().extend(paths);
    }
    modules
}

/// The module that defines what `path` names.
fn home(modules: &Crate, path: &Name) -> Name {
    let length = (0..=path.len()).rfind(|length| modules.contains_key(&path[..*length])).unwrap();
    let (module, item) = (&path[..length], path.get(length));

    // Does that module only pass on the item of a module inside it?
    for other in &modules[module] {
        let is_inside = other.starts_with(module)
            && other.len() > length + 1
            && modules.contains_key(&other[..=length]);
        if is_inside && other.last() == item {
            return home(modules, other);
        }
    }
    module.to_vec()
}

/// The imports that are part of a circle.
fn circles(modules: &Crate) -> Vec<String> {
    let mut imports = BTreeSet::new();
    for (from, paths) in modules {
        for to in paths.iter().map(|path| home(modules, path)) {
            if let Some(depth) = from.iter().zip(&to).position(|(from, to)| from != to) {
                imports.insert((from[..=depth].join("::"), to[..=depth].join("::")));
            }
        }
    }

    let mut circles = Vec::new();
    for (from, to) in &imports {
        let mut reached = BTreeSet::from([to]);
        for _ in 0..modules.len() {
            let steps = imports.iter().filter(|(start, _)| reached.contains(start));
            let ends: Vec<_> = steps.map(|(_, end)| end).collect();
            reached.extend(ends);
        }
        if reached.contains(from) {
            circles.push(format!("{from} -> {to}"));
        }
    }
    circles
}

#[test]
fn no_lesson_has_an_import_circle() {
    let lessons = fs::read_dir(root().join("lessons")).unwrap().flatten();
    let mut sources: Vec<_> = lessons.map(|lesson| lesson.path().join("src")).collect();
    // The core is left out: its loop and its seams name each other's types. `.ci/run` checks its
    // one rule of this kind, which is that the agent does not need the guards.
    sources.push(root().join("lessons/runner/command"));
    sources.sort();

    let mut report = String::new();
    for source in sources.iter().filter(|source| source.is_dir() && crate::is_chosen(source)) {
        let circles = circles(&read_crate(source));
        if !circles.is_empty() {
            let source = source.strip_prefix(root()).unwrap().display();
            report += &format!("{source}: {}\n", circles.join(", "));
        }
    }
    assert!(report.is_empty(), "these imports make circles:\n{report}");
}

#[test]
fn a_circle_is_noticed_through_braces_parents_and_re_exports() {
    let source = tempfile::tempdir().unwrap();
    let write = |name, code| fs::write(source.path().join(name), code).unwrap();
    fs::create_dir(source.path().join("b")).unwrap();
    write("lib.rs", "pub use {a::A, c::C};");
    write("a.rs", "use crate::{Other, b::{B, inner::Inner}};");
    write("b/mod.rs", "mod inner;");
    write("b/inner.rs", "fn f() { super::super::c::run() }");

    write("c.rs", "// Only a comment names crate::A.");
    assert!(circles(&read_crate(source.path())).is_empty());
    write("c.rs", "use crate::A;");
    assert_eq!(circles(&read_crate(source.path())), ["a -> b", "b -> c", "c -> a"]);
}
