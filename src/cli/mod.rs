//! The command line.

mod bench;
mod classify;
mod doctor;
mod list;
mod progress;
mod run;

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::backend::Choice;
use crate::{Error, Result};

/// Which kind of agent is good enough for this kind of environment, and at what cost?
#[derive(Parser)]
#[command(name = "percepta", version, after_help = "Start with: percepta run vacuum")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of tables
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario; its populations share the world
    Run(run::Options),
    /// Measure where an environment stands on the five axes
    Classify(classify::Options),
    /// List the worlds, programs and scenarios, or describe one world
    List(list::Options),
    /// Measure speed and memory, with each program alone
    Bench(bench::Options),
    /// Show the adapters and their limits, and test each against the CPU
    Doctor,
}

#[derive(Args)]
struct DeviceOptions {
    /// Where to run
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    backend: Choice,
    /// Threads of the CPU back end [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl DeviceOptions {
    fn threads(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }
}

/// What a command has to say, in both forms.
struct Output {
    text: String,
    json: serde_json::Value,
    succeeded: bool,
}

impl Output {
    fn new(text: String, data: &impl serde::Serialize) -> Self {
        Self { text, json: serde_json::to_value(data).expect("results have string keys"), succeeded: true }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match execute(cli.command).and_then(|output| print(output, cli.json)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if matches!(error, Error::Input { .. }) { 2 } else { 1 })
        }
    }
}

fn execute(command: Command) -> Result<Output> {
    match command {
        Command::Run(options) => run::execute(&options),
        Command::Classify(options) => classify::execute(&options),
        Command::List(options) => list::execute(&options),
        Command::Bench(options) => bench::execute(&options),
        Command::Doctor => doctor::execute(),
    }
}

fn print(output: Output, as_json: bool) -> Result<bool> {
    let text = if as_json { format!("{:#}", output.json) } else { output.text };
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::input("standard output", error))
        }
        _ => Ok(output.succeeded),
    }
}
