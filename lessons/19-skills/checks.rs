use super::expand;
use lesson_skills::Skill;

fn skills() -> Vec<Skill> {
    let skill = |name, body| {
        Skill::parse(&format!("---\nname: {name}\ndescription: About it.\n---\n{body}")).unwrap()
    };
    vec![skill("stock", "Count the tins."), skill("stock-order", "Ring the supplier.")]
}

#[test]
fn a_slash_sends_that_skill_and_then_the_task() {
    let sent = expand("/stock of green tea", &skills()).expect("there is a skill named `stock`");
    assert!(sent.contains("Count the tins."), "send the skill's `body`. You sent {sent:?}");
    assert!(sent.ends_with("of green tea"), "end with the rest of the line. You sent {sent:?}");
    assert!(!sent.contains("supplier"), "send only the skill that was named. You sent {sent:?}");
}

#[test]
fn the_whole_name_counts_and_it_needs_no_task() {
    let sent = expand("/stock-order", &skills()).expect("a name with nothing after it should work");
    assert!(sent.contains("supplier"), "`/stock-order` should load that skill. You sent {sent:?}");
}

#[test]
fn an_unknown_name_is_an_error_that_lists_the_real_ones() {
    let Err(error) = expand("/sto tea", &skills()) else {
        panic!("no skill is named `sto`, so return an error");
    };
    assert!(error.to_string().contains("stock-order"), "list the skills' names in: {error}");
}

#[test]
fn other_text_is_left_alone() {
    for typed in ["stock is low", "Read notes/stock today"] {
        let sent = expand(typed, &skills()).ok();
        assert!(
            sent.as_deref() == Some(typed),
            "{typed:?} does not start with /, so send it as is"
        );
    }
}
