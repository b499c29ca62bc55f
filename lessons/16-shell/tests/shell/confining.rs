use crate::Shell;
use lesson_common::StopFlag;
use lesson_kit::{offline_config, tempdir};
use lesson_shell::{Sandbox, add_tools};
use miniagent::Registry;
use std::fs;

#[test]
fn a_command_inherits_only_the_variables_that_are_listed() {
    let settings = [("LLM_API_KEY", "secret"), ("SHOP", "Fern"), ("SHELL_PASS_ENV", "OTHER, SHOP")];
    let seen = Shell::with(&settings).exec("env");
    assert!(seen.contains("\nPATH=") && seen.contains("\nSHOP=Fern\n"), "{seen}");
    // Cargo puts this one in our own environment, so it stands for an exported key.
    assert!(std::env::var("CARGO_PKG_NAME").is_ok());
    assert!(!seen.contains("secret") && !seen.contains("CARGO_PKG_NAME"), "{seen}");
}

#[test]
fn what_is_said_about_the_sandbox_is_what_happens() {
    for mode in ["auto", "off"] {
        let shell = Shell::with(&[("SHELL_SANDBOX", mode)]);
        assert_eq!(shell.sandbox == Sandbox::Off, mode == "off");
        let confined = matches!(shell.sandbox, Sandbox::InForce | Sandbox::Partial);
        let seen = shell.exec("touch ../new");
        assert_eq!(seen.contains("$TMPDIR") && seen.contains("SHELL_WRITABLE"), confined, "{seen}");
        assert_eq!(shell.path("../new").exists(), !confined, "{}", shell.sandbox);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Linux 6.2 or later, with Landlock switched on"]
fn landlock_refuses_writes_outside_and_leaves_the_agent_free() {
    let cache = tempdir().unwrap();
    let cache = cache.path().to_str().unwrap();
    let shell = Shell::with(&[("SHELL_SANDBOX", "require"), ("SHELL_WRITABLE", cache)]);
    fs::write(shell.path("../safe"), "kept").unwrap();
    for command in [
        "echo x >> ../safe",
        "truncate -s 0 ../safe",
        "rm ../safe",
        "mv ../safe here",
        "ln -s ../safe link && echo x > link",
        "mkdir ../folder",
    ] {
        let seen = shell.exec(command);
        assert!(seen.contains("Permission denied"), "{command}: {seen}");
    }
    assert_eq!(fs::read_to_string(shell.path("../safe")).unwrap(), "kept");
    assert_eq!(shell.exec(&format!("touch '{cache}/file'")), "Exit code 0\n");
    fs::write(shell.path("../safe"), "the agent itself can still write").unwrap();
}

#[test]
fn ordinary_work_is_not_hindered() {
    let shell = Shell::with(&[]);
    let work = "mkdir a && echo x > $TMPDIR/f && mv $TMPDIR/f a && cat a/f > /dev/null";
    assert_eq!(shell.exec(&format!("{work} && echo ok > /dev/stderr")), "Exit code 0\nok\n");
    assert_eq!(fs::read_to_string(shell.path("a/f")).unwrap(), "x\n");
}

#[cfg(target_os = "linux")]
#[test]
fn shared_memory_can_be_used() {
    assert_eq!(Shell::with(&[]).exec("rm $(mktemp -p /dev/shm)"), "Exit code 0\n");
}

#[test]
fn a_bad_setting_is_named_and_adds_no_tools() {
    let folder = tempdir().unwrap();
    for name in ["SHELL_SANDBOX", "SHELL_WRITABLE"] {
        let (mut config, mut tools) = (offline_config(folder.path()), Registry::default());
        config.set(name, "nonsense");
        let error = add_tools(&mut tools, &config, &StopFlag::default()).err().unwrap();
        assert!(error.to_string().contains(name) && tools.by_name.is_empty(), "{error}");
    }
}
