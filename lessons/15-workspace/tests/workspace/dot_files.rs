use crate::Shop;
use miniagent::json;

const OPEN: [&str; 5] = [
    ".cargo/config.toml",
    ".env.example",
    ".github/workflows/ci.yml",
    ".gitignore",
    "web/.eslintrc.json",
];

const CLOSED: [&str; 13] = [
    "prod.env",
    "keys/credentials.json",
    "keys/server.PEM",
    ".env",
    ".env.local",
    ".git/config",
    ".GIT/hooks/pre-commit",
    ".npmrc",
    ".ssh/id_ed25519",
    ".cargo/credentials.toml",
    ".github/.env",
    "web/.git/.gitignore",
    ".never-heard-of-it",
];

#[test]
fn ordinary_dot_files_can_be_written_edited_read_and_found() {
    let shop = Shop::with(&CLOSED.map(|name| (name, "matcha")));
    for path in OPEN {
        shop.call("write_file", json!({"path": path, "content": "sencha"}));
        shop.call("edit_file", json!({"path": path, "old_text": "sen", "new_text": "mat"}));
        assert_eq!(shop.call("read_file", json!({"path": path})), "1| matcha");
    }
    assert_eq!(
        shop.call("grep", json!({"pattern": "matcha", "output_mode": "files_with_matches"})),
        OPEN.join("\n")
    );
    assert_eq!(shop.call("find_files", json!({})), OPEN.join("\n"));

    assert_eq!(shop.call("list_dir", json!({"path": "keys"})), "(empty)");

    // Other lessons index what this function finds, and it leaves out every dot-file.
    let entries = lesson_common::walk::walk(&shop.jail, ".").unwrap();
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| &entry.name)), ["keys", "web"]);
}

#[test]
fn secrets_and_the_inside_of_git_stay_closed() {
    let shop = Shop::with(&CLOSED.map(|name| (name, "secret")));
    for path in CLOSED {
        for tool in ["read_file", "write_file", "list_dir", "grep"] {
            let args = json!({"path": path, "content": "x", "pattern": "s"});
            shop.refuses(tool, shop.only_known(tool, &args), "closed");
        }
        assert_eq!(shop.text(path), "secret");
    }
}

#[cfg(unix)]
#[test]
fn a_link_with_an_ordinary_name_opens_nothing_that_is_closed() {
    let shop = Shop::with(&[(".env", "secret"), (".git/config", "secret")]);
    for (target, name) in [(".env", ".gitignore"), (".git", ".github"), ("../new", ".keep")] {
        std::os::unix::fs::symlink(target, shop.path(name)).unwrap();
    }
    for path in [".gitignore", ".github/config", ".github/new", ".keep"] {
        shop.refuses("write_file", json!({"path": path, "content": "x"}), "inside the workspace");
    }
}
