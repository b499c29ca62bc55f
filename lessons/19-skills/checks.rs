use super::{load_skill, menu};
use lesson_skills::Skill;

fn skills() -> Vec<Skill> {
    let skill = |name, description, body| {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n{body}");
        Skill::parse(&text).unwrap()
    };
    vec![
        skill("stock-order", "Use when a tea runs out.", "Call the supplier."),
        skill("stock", "Use at the end of a month.", "Count the tins."),
    ]
}

#[test]
fn the_menu_has_a_line_for_each_skill() {
    let menu = menu(&skills());
    let mut lines = Vec::new();
    for skill in skills() {
        let is_its = |line: &str| line.contains(&skill.name) && line.contains(&skill.description);
        let line = menu.lines().position(is_its);
        assert!(line.is_some(), "no line has {:?} and its description in {menu:?}", skill.name);
        lines.push(line);
    }
    assert!(lines[0] != lines[1], "put each skill on a line of its own in {menu:?}");
}

#[test]
fn the_menu_names_the_tool_and_holds_no_instructions() {
    let menu = menu(&skills());
    for skill in skills() {
        assert!(!menu.contains(&skill.body), "leave each `body` out of {menu:?}");
    }
    assert!(menu.contains("load_skill"), "tell the model to call load_skill in {menu:?}");
}

#[test]
fn only_the_named_skill_is_loaded() {
    for name in ["stock", "Stock"] {
        let loaded = load_skill(&skills(), name).map_err(|error| error.to_string());
        let right = loaded.as_deref() == Ok("Count the tins.");
        assert!(right, "{name:?} should give the body of `stock`, not {loaded:?}");
    }
}

#[test]
fn an_unknown_name_is_an_error_that_lists_the_real_ones() {
    let Err(error) = load_skill(&skills(), "sto") else {
        panic!("no skill is named `sto`, so return an error");
    };
    assert!(error.to_string().contains("stock-order"), "list the skills' names in: {error}");
}
