//! `cargo bench`: what miniagent itself costs, against a scripted server that answers at once.

use lesson_kit::{Response, Server, call, say, tempdir};
use miniagent::{Message, Result, Role, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{fs, path::Path, time::Instant};

const TASK: &str = "Compute (12+8)*3 and write it to result.txt";

fn main() -> Result<()> {
    let folder = tempdir()?;
    beside_curl(folder.path())?;
    prefix_reuse(folder.path())?;
    for saved in [1_000, 10_000] {
        step_cost(folder.path(), saved)?;
    }
    Ok(())
}

fn miniagent(server: &Server, folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO_BIN_EXE_miniagent").unwrap());
    command.current_dir(folder).env_clear().stdout(Stdio::null()).stderr(Stdio::null());
    command.env("LLM_LOCAL_URL", &server.url).env("SEARCH_URL", &server.url);
    command
}

/// Runs a command to its end, and returns the milliseconds that it took.
fn time(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    let status = command.status()?;
    let elapsed = started.elapsed().as_secs_f64() * 1000.0;
    if status.success() { Ok(elapsed) } else { Err(format!("{command:?}: {status}").into()) }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// One curl process posts the very same three bodies, over one connection.
fn beside_curl(folder: &Path) -> Result<()> {
    let server = Server::strict(|request| {
        let write = json!({"path": "result.txt", "content": "60"});
        Response::reply(&match request.json()["messages"].as_array().map(Vec::len) {
            Some(2) => call("calculator", json!({"expression": "(12+8)*3"})),
            Some(4) => call("write_file", write),
            _ => say("Done."),
        })
    });
    println!("peak memory: {}", peak_memory(&server, folder)?);
    println!("first request: {} bytes", server.received()[0].body.len());
    let mut curl = Command::new("curl");
    curl.env_clear().stdout(Stdio::null());
    for (index, request) in server.received().iter().enumerate() {
        curl.args((index > 0).then_some("--next"));
        curl.args(["-sf", "-H", "Expect:", "--data-binary", &request.body, &server.url]);
    }
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..101 {
        fs::remove_file(folder.join("memory.json"))?;
        ours.push(time(miniagent(&server, folder).arg(TASK))?);
        theirs.push(time(&mut curl)?);
    }
    let (ours, theirs) = (median(ours), median(theirs));
    println!("three requests: {ours:.1} ms, curl {theirs:.1} ms ({:.2}x)", ours / theirs);
    Ok(())
}

/// `-i` keeps the process alive after its answer, so that Linux can be asked about it.
fn peak_memory(server: &Server, folder: &Path) -> Result<String> {
    let mut command = miniagent(server, folder);
    let mut child =
        command.args(["-i", TASK]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    BufReader::new(child.stdout.take().ok_or("no stdout")?).read_line(&mut String::new())?;
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
    child.wait()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    Ok(peak.unwrap_or("measured on Linux only").trim().to_string())
}

/// How often a server could reuse its work on the previous request, in 200 plain turns.
fn prefix_reuse(folder: &Path) -> Result<()> {
    let server = Server::strict(|_| Response::reply(&say("ok")));
    let turns: String = (0..200).map(|turn| format!("turn {turn}\n")).collect();
    fs::write(folder.join("turns.txt"), turns)?;
    let input = fs::File::open(folder.join("turns.txt"))?;
    time(miniagent(&server, folder).env("MEMORY_PATH", "").stdin(input))?;
    let mut sent: Vec<Vec<Message>> = Vec::new();
    for request in server.received() {
        sent.push(serde_json::from_value(request.json()["messages"].take())?);
    }
    let extending = sent.windows(2).filter(|pair| pair[1].starts_with(&pair[0])).count();
    println!("200-turn chat: {extending} of {} requests extend the one before", sent.len() - 1);
    Ok(())
}

/// A run of 21 steps less a run of 1, so that starting and loading the file cancel out.
fn step_cost(folder: &Path, saved: usize) -> Result<()> {
    let turn = [Role::User, Role::Assistant].map(|role| Message::new(role, "tea ".repeat(50)));
    let history = json!(turn.iter().cycle().take(saved).collect::<Vec<_>>()).to_string();
    let run = |calls: usize| -> Result<f64> {
        let server = Server::start(move |request| {
            // Each sum differs, or the agent would stop a model that repeats itself.
            let done = request.body.matches("tool_call_id").count();
            let sum = call("calculator", json!({"expression": format!("6*{done}")}));
            Response::reply(&if done < calls { sum } else { say("Done.") })
        });
        let mut times = Vec::new();
        for _ in 0..11 {
            fs::write(folder.join("memory.json"), &history)?;
            times.push(time(miniagent(&server, folder).env("MAX_STEPS", "99").arg(TASK))?);
        }
        Ok(median(times))
    };
    println!("a step with {saved} saved messages: {:.1} ms", (run(20)? - run(0)?) / 20.0);
    Ok(())
}
