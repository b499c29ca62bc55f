//! Measures the server: many sessions streaming at once, and the time to open a long session.
//!
//! `cargo run --release -p lesson-http-api --example load-24 -- [SESSIONS [DELTAS]]`
//!
//! The server is a process of its own, so that its memory can be read. This process plays both the
//! model and the clients, so one clock times each delta from its writing to its reading.

use lesson_common::command_line;
use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{offline_config, tempdir};
use lesson_sessions::{SessionId, Store};
use miniagent::{Result, Value, json, model::http::http_client};
use std::io::{BufRead, BufReader, Read, Write, stdin};
use std::net::{TcpListener, TcpStream};
use std::process::{self, Command, Stdio};
use std::sync::{Arc, Barrier, LazyLock};
use std::time::{Duration, Instant};
use std::{env, fs, path::Path, thread};

/// Fifty tokens a second, as from a brisk hosted model.
const PACE: Duration = Duration::from_millis(20);
const HISTORIES: [usize; 2] = [100, 1000];
/// Each size is stored this many times, since a session can be opened for the first time only once.
const COPIES: usize = 9;
const TOKEN: &str = "a-token-for-this-benchmark";

static CLOCK: LazyLock<Instant> = LazyLock::new(Instant::now);

fn main() -> Result<()> {
    let (flags, words) =
        command_line::read(&[("--serve DATA", "be the server; the word is its model")])?;
    if let (Some(data), [model]) = (flags.get("--serve"), &words[..]) {
        return serve(Path::new(data), model);
    }
    let number = |place: usize, default| match words.get(place).map(|text| text.parse()) {
        None => Ok(default),
        Some(Ok(number @ 1..)) => Ok(number),
        _ => Err("give SESSIONS and DELTAS as whole numbers above 0"),
    };
    let (sessions, deltas) = (number(0, 50)?, number(1, 500)?);

    let data = tempdir()?;
    store_histories(data.path())?;
    let mut command = Command::new(env::current_exe()?);
    command.arg("--serve").arg(data.path()).arg(start_model(sessions, deltas)?);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let url = BufReader::new(server.stdout.take().ok_or("no pipe")?).lines().next();
    let url = url.ok_or("the server did not start")??;

    println!("Server memory, idle: {}", memory(server.id(), "VmRSS:"));
    stream_all(&url, sessions, deltas)?;
    println!("Server memory, peak: {}", memory(server.id(), "VmHWM:"));
    HISTORIES.into_iter().try_for_each(|size| open_histories(&url, size))?;
    server.wait()?; // this closes its input, and so it ends
    Ok(())
}

fn serve(data: &Path, model: &str) -> Result<()> {
    let mut config = offline_config(data);
    config.set("LLM_LOCAL_URL", model);
    config.set("API_TOKEN", TOKEN);
    config.set("CONTEXT_TOKENS", "1000000"); // summaries would measure the model, not us
    let mut options = Options::new(data);
    options.port = 0;
    options.log = |_, _| {};
    let server = Server::bind(&config, ModelSource::Live, &options)?;
    println!("{}", server.url());
    thread::spawn(|| {
        let _ = stdin().read_line(&mut String::new());
        process::exit(0)
    });
    server.serve(axum::Router::new())
}

fn stream_all(url: &str, sessions: usize, deltas: usize) -> Result<()> {
    let mut clients = Vec::new();
    for name in (0..sessions).map(|number| format!("load{number}")) {
        let url = url.to_string();
        clients.push(thread::spawn(move || stream_one(&url, &name, deltas)));
    }
    let mut delays = Vec::new();
    for client in clients {
        delays.extend(client.join().map_err(|_| "a client panicked")??);
    }
    println!("{sessions} sessions at once, {} deltas: none lost, doubled or mixed", delays.len());
    let [p50, p95, p99, max] = [50, 95, 99, 100].map(|rank| percentile(&mut delays, rank));
    println!("Model's write to client's read: p50 {p50}, p95 {p95}, p99 {p99}, max {max}");
    Ok(())
}

/// Fails unless every delta is this session's and in order, and the stored answer is their sum.
fn stream_one(url: &str, name: &str, deltas: usize) -> Result<Vec<Duration>> {
    let (mut delays, mut text) = (Vec::new(), String::new());
    for line in chat(url, name)?.lines() {
        let (line, now) = (line?, CLOCK.elapsed());
        let Some(delta) = line.strip_prefix("data: ").filter(|data| !data.starts_with('{')) else {
            continue;
        };
        let sent = delta.strip_prefix(&format!("{name}:{}:", delays.len()));
        let sent = sent.ok_or(format!("{name} got {delta:?} as delta {}", delays.len()))?;
        delays.push(now - Duration::from_micros(sent.trim_end_matches(';').parse()?));
        text += delta;
    }
    let stored: Value = serde_json::from_str(&messages(url, name)?)?;
    if delays.len() != deltas || stored["messages"][1]["content"] != text {
        return Err(format!("{name} got {} deltas, or stored another answer", delays.len()).into());
    }
    Ok(delays)
}

fn open_histories(url: &str, size: usize) -> Result<()> {
    let (mut fetches, mut resumes) = (Vec::new(), Vec::new());
    for name in (0..COPIES).map(|copy| format!("old{size}-{copy}")) {
        let started = Instant::now();
        let page = messages(url, &name)?;
        fetches.push(started.elapsed());
        if serde_json::from_str::<Value>(&page)?["messages"].as_array().map(Vec::len) != Some(size)
        {
            return Err(format!("{name} did not come back with {size} messages").into());
        }
        let started = Instant::now();
        let first = chat(url, &name)?.lines().map_while(Result::ok).find(|l| l == "event: delta");
        first.ok_or(format!("{name} did not answer"))?;
        resumes.push(started.elapsed());
    }
    let (fetch, resume) = (percentile(&mut fetches, 50), percentile(&mut resumes, 50));
    println!("{size} messages, median of {COPIES}: fetch {fetch}, first delta of a reply {resume}");
    Ok(())
}

/// Each message is 600 bytes.
fn store_histories(data: &Path) -> Result<()> {
    let (store, path) = (Store::open(data)?, data.join("memory.json"));
    for size in HISTORIES {
        let roles = ["user", "assistant"].into_iter().cycle().take(size);
        let history = roles.map(|role| json!({"role": role, "content": "jasmine tea ".repeat(50)}));
        fs::write(&path, history.collect::<Value>().to_string())?;
        for copy in 0..COPIES {
            store.import(&path, Some(&SessionId::new(&format!("old{size}-{copy}"))?))?;
        }
    }
    Ok(())
}

fn chat(url: &str, name: &str) -> Result<impl BufRead> {
    let request = http_client(url, 600).post(format!("{url}/chat/stream"));
    let request = request.header("authorization", format!("Bearer {TOKEN}"));
    let body = json!({"session_id": name, "message": name}).to_string();
    let response = request.content_type("application/json").send(body)?;
    Ok(BufReader::new(response.into_body().into_reader()))
}

fn messages(url: &str, name: &str) -> Result<String> {
    let request = http_client(url, 60).get(format!("{url}/sessions/{name}/messages"));
    let mut response = request.header("authorization", format!("Bearer {TOKEN}")).call()?;
    Ok(response.body_mut().read_to_string()?)
}

/// The kit's mock makes its pieces beforehand. This one writes the time into each as it goes.
fn start_model(sessions: usize, deltas: usize) -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (url, together) = (format!("http://{}", listener.local_addr()?), Barrier::new(sessions));
    let together = Arc::new(together);
    thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let together = together.clone();
            thread::spawn(move || answer(&connection, &together, deltas));
        }
    });
    Ok(url)
}

fn answer(mut connection: &TcpStream, together: &Barrier, deltas: usize) -> Result<()> {
    connection.set_nodelay(true)?;
    let (mut reader, mut length) = (BufReader::new(connection), 0);
    for line in reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()) {
        if let Some(number) = line.to_lowercase().strip_prefix("content-length:") {
            length = number.trim().parse()?;
        }
    }
    let request: Value = serde_json::from_reader(reader.take(length))?;
    let last = request["messages"].as_array().and_then(|messages| messages.last());
    let name = last.and_then(|message| message["content"].as_str()).ok_or("no message")?;
    let under_load = name.starts_with("load");
    if under_load {
        together.wait();
    }
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n";
    connection.write_all(head.as_bytes())?;
    for number in 0..if under_load { deltas } else { 1 } {
        let text = format!("{name}:{number}:{};", CLOCK.elapsed().as_micros());
        let chunk = json!({"choices": [{"delta": {"content": text}}]});
        connection.write_all(format!("data: {chunk}\n\n").as_bytes())?;
        thread::sleep(PACE);
    }
    Ok(connection.write_all(b"data: [DONE]\n\n")?)
}

fn percentile(times: &mut [Duration], rank: usize) -> String {
    times.sort();
    format!("{:.1} ms", times[(times.len() * rank).div_ceil(100) - 1].as_secs_f64() * 1000.0)
}

/// Only Linux tells, in /proc.
fn memory(process: u32, field: &str) -> String {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(field));
    let kib = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<f64>().ok());
    kib.map_or("not known on this system".into(), |kib| format!("{:.1} MiB", kib / 1024.0))
}
