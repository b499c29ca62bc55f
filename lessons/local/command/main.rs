//! `cargo local`: gets the model, starts its server, and runs an agent on it.

mod arguments;
mod child;

use arguments::{Arguments, Job, USAGE};
use miniagent_local::files::{folder, hub::Hub};
use miniagent_local::server::{Server, serve};
use miniagent_local::{DEFAULT_MODEL, Result};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

fn main() -> ExitCode {
    match run() {
        Ok(status) => status,
        Err(error) => {
            eprintln!("Error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<ExitCode> {
    let arguments = Arguments::read()?;
    match &arguments.job {
        Job::Help => println!("{USAGE}"),
        Job::Save(copy) => {
            folder::save(&find_model(&arguments)?.1, copy)?;
            eprintln!("[Saved] To use this copy, add: --model-dir \"{}\"", copy.display());
        }
        Job::Serve(port) => {
            let (server, listener) = start(&arguments, *port)?;
            eprintln!("[Serve] Put these lines in your project's .env. Ctrl-C stops the server.");
            println!("LLM_MODE=local\nLLM_MODEL='{}'", server.name);
            println!("LLM_LOCAL_URL=http://{}/v1", listener.local_addr()?);
            serve(&server, &listener);
        }
        Job::Cargo(words) => {
            // Port 0 takes any that is free, so several of these can run at once.
            let (server, listener) = start(&arguments, 0)?;
            let (server, address) = (Arc::new(server), listener.local_addr()?);
            let shared = server.clone();
            std::thread::spawn(move || serve(&shared, &listener));
            return child::run(words, &server, address);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn start(arguments: &Arguments, port: u16) -> Result<(Server, TcpListener)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| format!("cannot listen on port {port} ({error}). Try another --port"))?;

    let (name, folder) = find_model(arguments)?;
    let server = Server::load(&name, &folder).map_err(with_way_on)?;
    eprintln!("[Local] {name} is running on this computer. It is small, and makes mistakes.");
    Ok((server, listener))
}

/// The model's name, and a folder with its checked files.
fn find_model(arguments: &Arguments) -> Result<(String, PathBuf)> {
    let (name, folder) = match &arguments.model_dir {
        Some(folder) => {
            let name = folder.file_name().unwrap_or("model".as_ref());
            (name.display().to_string(), folder.clone())
        }
        None => {
            let name = arguments.model.as_deref().unwrap_or(DEFAULT_MODEL);
            (name.to_string(), Hub::from_environment()?.fetch(name).map_err(with_way_on)?)
        }
    };
    folder::verify(&folder).map_err(with_way_on)?;
    Ok((name, folder))
}

fn with_way_on(error: miniagent_local::Error) -> String {
    format!(
        "{error}\nTo go on without a model, use `cargo run -- --demo`, or a lesson without --local."
    )
}
