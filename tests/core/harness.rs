use lesson_kit::{Response, Scripted, Server, TempDir, say, tempdir};
use miniagent::{Jail, Registry, Reply, ToolCall, Value, executor::run_call, json, tools::files};
use std::process::{Command, Stdio};
use std::{collections::VecDeque, fs, io::Write, path::PathBuf, sync::Mutex};

/// An empty folder to run `miniagent` in, and the server that it talks to.
pub struct Setup {
    pub folder: TempDir,
    pub server: Server,
    pub env: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Setup {
    pub fn new(server: Server) -> Setup {
        let url = server.url.clone();
        let setup = Setup { folder: tempdir().unwrap(), server, env: Vec::new() };
        setup.set("LLM_LOCAL_URL", &format!("{url}/v1")).set("SEARCH_URL", &url)
    }

    pub fn scripted(replies: impl IntoIterator<Item = Reply>) -> Setup {
        Setup::new(Server::scripted(Scripted::new(replies)))
    }

    /// Answers "ok" to everything.
    pub fn agreeable() -> Setup {
        Setup::responding([])
    }

    /// Sends these responses, and "ok" after them.
    pub fn responding(responses: impl IntoIterator<Item = Response>) -> Setup {
        let responses = Mutex::new(VecDeque::from_iter(responses));
        Setup::new(Server::strict(move |_| {
            responses.lock().unwrap().pop_front().unwrap_or(Response::reply(&say("ok")))
        }))
    }

    pub fn set(mut self, name: &str, value: &str) -> Setup {
        self.env.push((name.to_string(), value.to_string()));
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO_BIN_EXE_miniagent").unwrap());
        command.args(arguments).current_dir(&self.folder).env_clear().envs(self.env.clone());
        // Otherwise the settings of whoever runs the tests would be read.
        if !self.env.iter().any(|(name, _)| name == "HOME") {
            command.env("HOME", self.folder.path()).env("APPDATA", self.folder.path());
        }
        // Windows cannot open a socket without this one.
        command.envs(std::env::var("SYSTEMROOT").map(|value| ("SYSTEMROOT", value)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        // This fails if the program stops reading, as it does when the input is too large.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Ran { status, out: text(output.stdout), err: text(output.stderr) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn saved(&self) -> Vec<Value> {
        serde_json::from_str(&self.read("memory.json")).unwrap()
    }

    /// The body of each request so far.
    pub fn sent(&self) -> Vec<Value> {
        self.server.received().iter().map(|request| request.json()).collect()
    }
}

impl Ran {
    /// Checks the exit status, and that stderr has each of `words`.
    #[track_caller]
    pub fn ended(&self, status: i32, words: &[&str]) -> &Ran {
        assert_eq!(self.status, status, "{self:#?}");
        assert_has(&self.err, words);
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in:\n{text}");
    }
}

/// A completion around a message written out by hand.
pub fn raw(message: Value) -> Response {
    Response::json(200, &json!({"choices": [{"message": message, "finish_reason": "stop"}]}))
}

/// An address where nothing listens.
pub fn closed_port() -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    format!("http://{}", listener.local_addr().unwrap())
}

/// A file's permission bits.
#[cfg(unix)]
pub fn mode(path: &std::path::Path) -> u32 {
    std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777
}

/// The file tools in the folder `ws`. Beside it is `ws_other`, with a secret.
pub struct Workspace {
    pub folder: TempDir,
    pub tools: Registry,
    jail: Jail,
}

impl Workspace {
    pub fn new() -> Workspace {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("ws_other")).unwrap();
        fs::write(folder.path().join("ws_other/secret"), "SECRET").unwrap();
        let jail = Jail::new(&folder.path().join("ws")).unwrap();
        let mut tools = Registry::default();
        files::add_tools(&mut tools, &jail);
        Workspace { folder, tools, jail }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.jail.root.join(name)
    }

    pub fn on_disk(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What the model would read.
    pub fn run(&self, tool: &str, args: Value) -> String {
        run_call(&self.tools, &ToolCall::new(tool, args)).text
    }

    pub fn read(&self, name: &str) -> String {
        self.run("read_file", json!({"path": name}))
    }

    pub fn write(&self, name: &str, content: impl Into<Value>) -> String {
        self.run("write_file", json!({"path": name, "content": content.into()}))
    }

    pub fn append(&self, name: &str, content: impl Into<Value>) -> String {
        self.run("append_file", json!({"path": name, "line": content.into()}))
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) -> String {
        self.run("edit_file", json!({"path": name, "old_text": old, "new_text": new}))
    }

    pub fn rename(&self, name: &str, destination: &str) -> String {
        self.run("rename_file", json!({"source": name, "destination": destination}))
    }

    pub fn delete(&self, name: &str) -> String {
        self.run("delete_file", json!({"path": name}))
    }
}
