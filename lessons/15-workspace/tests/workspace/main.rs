mod dot_files;
mod editing;
mod finding;
mod patching;
mod previewing;
mod reading;

use lesson_kit::{TempDir, tempdir};
use miniagent::{Jail, Registry, ToolCall, Value, executor::run_call, json};
use std::{fs, path::PathBuf};

/// A workspace, inside a folder that stands for the rest of the disk.
struct Shop {
    outside: TempDir,
    jail: Jail,
    tools: Registry,
}

impl Shop {
    fn with(files: &[(&str, &str)]) -> Shop {
        let outside = tempdir().unwrap();
        let jail = Jail::new(&outside.path().join("workspace")).unwrap();
        let mut tools = Registry::default();
        lesson_workspace::add_tools(&mut tools, &jail);
        let shop = Shop { outside, jail, tools };
        for (name, text) in files {
            fs::create_dir_all(shop.path(name).parent().unwrap()).unwrap();
            fs::write(shop.path(name), text).unwrap();
        }
        shop
    }

    fn path(&self, name: &str) -> PathBuf {
        self.jail.root.join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What the model would see.
    fn call(&self, tool: &str, args: Value) -> String {
        run_call(&self.tools, &ToolCall::new(tool, args)).text
    }

    /// `args`, without those that this tool does not take.
    fn only_known(&self, tool: &str, args: &Value) -> Value {
        let spec = self.tools.by_name[tool].spec();
        let mut args = args.as_object().unwrap().clone();
        args.retain(|name, _| spec["parameters"]["properties"].get(name).is_some());
        json!(args)
    }

    /// The text of each copy that the tools have kept, oldest first.
    fn copies(&self) -> Vec<String> {
        let folder = self.path(miniagent::tools::files::copies::FOLDER).read_dir().unwrap();
        let mut paths = Vec::from_iter(folder.map(|entry| entry.unwrap().path()));
        paths.retain(|path| !path.ends_with(".gitignore"));
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[track_caller]
    fn refuses(&self, tool: &str, args: Value, cause: &str) {
        let seen = self.call(tool, args);
        assert!(seen.starts_with("Error:") && seen.contains(cause), "{tool}: {seen}");
    }
}

#[test]
fn only_the_tools_that_can_change_a_file_need_approval() {
    let tools = Shop::with(&[]).tools;
    let mut writers = Vec::from_iter(tools.by_name.keys());
    writers.retain(|name| !tools.only_reads(&ToolCall::new(name, json!({}))));
    assert_eq!(
        writers,
        [
            "append_file",
            "apply_patch",
            "delete_file",
            "edit_file",
            "mkdir",
            "rename_file",
            "write_file"
        ]
    );
    for (dry_run, reads) in [(json!(true), true), (json!("false"), false), (json!(1), false)] {
        let call = ToolCall::new("apply_patch", json!({"dry_run": dry_run}));
        assert_eq!(tools.only_reads(&call), reads);
    }
}

#[test]
fn every_tool_stays_in_the_jail() {
    let shop = Shop::with(&[(".env", "secret"), ("../private", "secret")]);
    let mut paths = vec![".env".to_string(), "../private".to_string()];
    paths.push(shop.outside.path().join("private").display().to_string());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(shop.outside.path(), shop.path("link")).unwrap();
        paths.push("link/private".to_string());
    }
    for path in paths {
        let args = json!({"path": path, "content": "x", "old_text": "secret", "new_text": "x",
            "source": path, "pattern": "s", "edits": [{"path": path, "action": "delete"}]});
        for tool in shop.tools.by_name.keys() {
            shop.refuses(tool, shop.only_known(tool, &args), "inside the workspace");
        }
    }
    assert_eq!([shop.text(".env"), shop.text("../private")], ["secret", "secret"]);
}

#[test]
fn every_tool_of_the_core_is_there_with_all_its_arguments() {
    let shop = Shop::with(&[]);
    let mut core = Registry::default();
    miniagent::tools::files::add_tools(&mut core, &shop.jail);
    for spec in core.specs() {
        let arguments = &spec["parameters"]["properties"];
        assert_eq!(&shop.only_known(spec["name"].as_str().unwrap(), arguments), arguments);
    }
}
