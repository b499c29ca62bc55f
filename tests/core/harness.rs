use lesson_kit::{Response, Scripted, Server, TempDir, say, tempdir};
use miniagent::{Reply, Value, json};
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
        let mut command = Command::new(env!("CARGO_BIN_EXE_miniagent"));
        command.args(arguments).current_dir(&self.folder).env_clear().envs(self.env.clone());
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
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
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
