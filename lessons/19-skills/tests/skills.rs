use lesson_kit::{Scripted, TempDir, call, say, tempdir};
use lesson_skills::{Skill, Skills, add_tools, install};
use miniagent::executor::run_call;
use miniagent::{Agent, Jail, Registry, ToolCall, Value, files, json};

const REFUNDS: &str = "---\nname: refunds\ndescription: Use for returns.\n---\nPay back half.\n";

fn workspace(files: &[(&str, &str)]) -> (TempDir, Jail) {
    let outside = tempdir().unwrap();
    let jail = Jail::new(&outside.path().join("workspace")).unwrap();
    for (name, text) in files {
        files::replace(&jail.root.join(name), text).unwrap();
    }
    (outside, jail)
}

fn read_skill(jail: &Jail, args: Value) -> String {
    let mut tools = Registry::default();
    add_tools(&mut tools, &Skills::load(jail));
    let call = ToolCall::new("read_skill", args);
    assert!(tools.only_reads(&call));
    run_call(&tools, &call).text
}

fn names(skills: &Skills) -> Vec<&str> {
    skills.list.iter().map(|skill| skill.name.as_str()).collect()
}

#[test]
fn the_prompt_has_three_layers_and_a_body_arrives_only_when_it_is_asked_for() {
    let (_outside, jail) =
        workspace(&[("AGENTS.md", "Euros."), ("skills/refunds/SKILL.md", REFUNDS)]);
    let model = Scripted::new([call("read_skill", json!({"name": "refunds"})), say("Half.")]);
    let mut agent = Agent::new(model.clone());
    agent.system_prompt = "Base.".to_string();
    assert!(install(&mut agent, &jail).is_empty());
    agent.run("Refund it");

    let requests = model.requests();
    let prompt = &requests[0].messages[0].content;
    let layers = ["Base.", "Euros.", "- refunds: Use for returns."];
    assert!(layers.map(|layer| prompt.find(layer).unwrap()).is_sorted(), "{prompt}");
    assert!(!prompt.contains("Pay back"));
    assert_eq!(&requests[1].messages[0].content, prompt);
    assert_eq!(requests[1].messages[3].content, "Pay back half.\n\n[Folder: skills/refunds]");
}

#[test]
fn an_empty_workspace_has_the_built_in_skills_and_is_left_empty() {
    let (_outside, jail) = workspace(&[]);
    let skills = Skills::load(&jail);
    assert_eq!(names(&skills), ["fix-a-bug", "total-a-table"]);
    assert!(skills.warnings.is_empty() && skills.agents_md.is_none());
    assert_eq!(jail.root.read_dir().unwrap().count(), 0);
}

#[test]
fn a_workspace_skill_replaces_a_built_in_one_from_either_folder() {
    for shelf in ["skills", ".agents/skills"] {
        let ours = REFUNDS.replace("refunds", "fix-a-bug");
        let (_outside, jail) = workspace(&[(&format!("{shelf}/fix-a-bug/SKILL.md"), &ours)]);
        assert_eq!(names(&Skills::load(&jail)), ["fix-a-bug", "total-a-table"]);
        assert!(read_skill(&jail, json!({"name": "fix-a-bug"})).starts_with("Pay back half."));
    }
}

#[test]
fn a_skill_reads_the_same_however_it_was_typed_or_saved() {
    for text in [
        format!("\u{feff}{}", REFUNDS.replace('\n', "\r\n")),
        format!("\n{}", REFUNDS.replace("---\n", "--- \n\n")),
        REFUNDS.replace('\n', "\r"),
        REFUNDS.replace("name: refunds", "Name: 'Refunds'"),
        REFUNDS.replace("Use for", ">-\n  Use\n  for"),
        REFUNDS.replace("Use for", "|\n  Use\n  for"),
        REFUNDS.replace("name:", "license: MIT\nmetadata:\n  name: other\nname:"),
    ] {
        let files = [("skills/Refunds/skill.md", text.as_str()), ("agents.md", "\u{feff}a\r\nb")];
        let (_outside, jail) = workspace(&files);
        let skills = Skills::load(&jail);
        let Skill { name, description, body, .. } = &skills.list[1];
        assert_eq!([name, description, body], ["refunds", "Use for returns.", "Pay back half."]);
        assert_eq!(skills.agents_md.as_deref(), Some("a\nb"));
    }
}

#[test]
fn signs_in_a_description_and_rules_in_a_body_stay_text() {
    for description in ["Use when: a tin is back", "For order #12", "退款：茶叶 --- 退货"] {
        let text = REFUNDS.replace("Use for returns.", description) + "---\nThe end.";
        let skill = Skill::parse(&text).unwrap();
        assert_eq!([skill.description, skill.body], [description, "Pay back half.\n---\nThe end."]);
    }
}

#[test]
fn a_bad_skill_is_skipped_with_its_cause_and_the_rest_load() {
    let front = |yaml: &str| format!("---\n{yaml}\n---\nBody");
    for (text, cause) in [
        (String::new(), "must start with"),
        ("---\nname: bad".to_string(), "no closing line"),
        (front("name: bad"), "no `description"),
        (front("name: bad\ndescription: [a, b]"), "not text"),
        (front("name: bad\ndescription: \"open"), "line 3"),
        (front(&format!("name: bad\ndescription: {}", "x".repeat(8193))), "over 8192"),
        (front("a: &a [x]\nb: [*a, *a]"), "alias"),
        (front(&"- ".repeat(50_000)), "too long"),
        ("x".repeat(1_000_001), "too large"),
    ] {
        let files = [("skills/bad/SKILL.md", text.as_str()), ("skills/refunds/SKILL.md", REFUNDS)];
        let (_outside, jail) = workspace(&files);
        let skills = Skills::load(&jail);
        assert_eq!(names(&skills), ["fix-a-bug", "refunds", "total-a-table"]);
        let [warning] = &skills.warnings[..] else { panic!("{:?}", skills.warnings) };
        assert!(
            warning.starts_with("skipped skills/bad: ") && warning.contains(cause),
            "{warning}"
        );
    }
}

#[test]
fn a_skill_that_breaks_a_rule_of_the_format_is_loaded_with_a_warning() {
    for (name, description, cause) in [
        ("other".to_string(), "x".to_string(), "same as its folder"),
        ("Tea Refunds".to_string(), "x".to_string(), "words with hyphens"),
        ("a".repeat(65), "x".to_string(), "in 64 characters"),
        ("odd".to_string(), "x".repeat(1025), "over 1024"),
    ] {
        let text = format!("---\nname: {name}\ndescription: {description}\n---\nBody");
        let (_outside, jail) = workspace(&[("skills/odd/SKILL.md", &text)]);
        let skills = Skills::load(&jail);
        let [warning] = &skills.warnings[..] else { panic!("{:?}", skills.warnings) };
        assert!(warning.starts_with("loaded skills/odd, but") && warning.contains(cause));
        assert!(skills.prompt("").contains(&format!("- {}: {description}", name.to_lowercase())));
        assert_eq!(read_skill(&jail, json!({"name": name})), "Body\n\n[Folder: skills/odd]");
    }
}

#[test]
fn the_user_hears_when_one_of_their_skills_replaces_another() {
    let files = [("skills/copy/SKILL.md", REFUNDS), ("skills/refunds/SKILL.md", REFUNDS)];
    let (_outside, jail) = workspace(&files);
    let skills = Skills::load(&jail);
    assert_eq!(names(&skills), ["fix-a-bug", "refunds", "total-a-table"]);
    assert!(skills.warnings[1].contains("replaces skills/copy"), "{:?}", skills.warnings);
}

#[cfg(unix)]
#[test]
fn one_skill_folder_may_be_a_link_to_the_other() {
    let (_outside, jail) = workspace(&[(".agents/skills/refunds/SKILL.md", REFUNDS)]);
    std::os::unix::fs::symlink(".agents/skills", jail.root.join("skills")).unwrap();
    let skills = Skills::load(&jail);
    assert!(names(&skills).contains(&"refunds") && skills.warnings.is_empty(), "{skills:?}");
}

#[test]
fn a_file_in_the_wrong_place_or_too_large_is_not_passed_over_in_silence() {
    let long = "x".repeat(64_001);
    let files = [("skills/a/notes.md", ""), ("skills/b.md", REFUNDS), ("AGENTS.md", &long)];
    let (_outside, jail) = workspace(&files);
    let warnings = Skills::load(&jail).warnings.join("\n");
    for cause in
        ["a: it has no SKILL.md", "b.md: a skill is a folder", "AGENTS.md: it is too large"]
    {
        assert!(warnings.contains(cause), "{warnings}");
    }
}

#[test]
fn a_skills_own_files_can_be_read_and_no_others() {
    let (_outside, jail) = workspace(&[
        (".agents/skills/refunds/SKILL.md", REFUNDS),
        (".agents/skills/refunds/references/reply.md", "Sorry."),
        (".env", "secret"),
    ]);
    let read = |name, file| read_skill(&jail, json!({"name": name, "file": file}));
    assert_eq!(read("Refunds", "references/reply.md"), "Sorry.");
    assert_eq!(read("refunds", ".agents/skills/refunds/references/reply.md"), "Sorry.");
    for (name, file, cause) in [
        ("refunds", "../../../.env", ".."),
        ("refunds", "nothing.md", "its files: SKILL.md, references/reply.md"),
        ("fix-a-bug", "reply.md", "has no files"),
        ("../refunds", "", "Use one of [\"fix-a-bug\", \"refunds\""),
    ] {
        let seen = read(name, file);
        assert!(seen.starts_with("Error:") && seen.contains(cause), "{seen}");
    }
}

#[test]
fn a_long_skill_comes_in_pages() {
    let long = format!("{REFUNDS}{}The end.", "Check the tin.\n".repeat(700));
    let (_outside, jail) = workspace(&[("skills/refunds/SKILL.md", &long)]);
    let first = read_skill(&jail, json!({"name": "refunds"}));
    let offset = first.rsplit_once("offset=").unwrap().1.trim_end_matches(']');
    let second = read_skill(&jail, json!({"name": "refunds", "offset": offset}));
    assert!(second.contains("The end."));
    assert_eq!(format!("{first}{second}").matches("Check the tin.").count(), 700);
}

#[cfg(unix)]
#[test]
fn no_link_brings_in_text_from_outside() {
    for (link, target) in [
        ("skills", "shelf"),
        ("skills/refunds", "shelf/refunds"),
        ("skills/refunds/SKILL.md", "shelf/refunds/SKILL.md"),
        ("AGENTS.md", "shelf/refunds/SKILL.md"),
    ] {
        let (outside, jail) = workspace(&[("../shelf/refunds/SKILL.md", REFUNDS)]);
        let link = jail.root.join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(outside.path().join(target), link).unwrap();
        let skills = Skills::load(&jail);
        assert!(!skills.prompt("").contains("returns"));
        assert!(skills.warnings[0].contains("link"), "{:?}", skills.warnings);
    }
}
