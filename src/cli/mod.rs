//! The command line.

mod bench;
mod bench_frames;
mod classify;
mod compare;
mod doctor;
mod list;
mod merge;
mod progress;
mod render;
mod replay;
mod reproduce;
mod run;
#[cfg(feature = "viewer")]
mod view;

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
    /// Open the visualiser, as `percepta` alone and `percepta SCENARIO` do
    #[cfg(feature = "viewer")]
    View(view::Options),
    /// Run a scenario; its populations share the world
    Run(run::Options),
    /// Run each program alone on the same replicas, and say which pays off where
    Compare(compare::Options),
    /// Join the shards of a comparison, and report on the whole
    Merge(merge::Options),
    /// Run a finished comparison again, and check its digests
    Reproduce(reproduce::Options),
    /// Run again what the visualiser saved, and check its digest
    Replay(replay::Options),
    /// Measure where an environment stands on the five axes
    Classify(classify::Options),
    /// Draw a run as a PNG or an animated GIF, without a window
    Render(render::Options),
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

type WriteJson = dyn Fn(&mut dyn Write) -> serde_json::Result<()>;

/// What a command has to say, in both forms.
struct Output {
    text: String,
    json: Box<WriteJson>,
    succeeded: bool,
}

impl Output {
    fn new(text: String, data: &impl serde::Serialize) -> Self {
        Self::streamed(text, serde_json::to_value(data).expect("results have string keys"))
    }

    /// Also writes the JSON to a new file in `folder`, if there is one.
    fn saved(self, folder: Option<&std::path::Path>, name: &str) -> Result<Self> {
        if let Some(folder) = folder {
            let path = folder.join(name);
            let write = || -> std::io::Result<()> {
                std::fs::create_dir_all(folder)?;
                let mut file = std::io::BufWriter::new(std::fs::File::create_new(&path)?);
                (self.json)(&mut file)?;
                file.flush()
            };
            write().map_err(|cause| {
                Error::input(path.display(), format!("{cause}; choose another --out folder"))
            })?;
        }
        Ok(self)
    }

    /// For data too large to copy.
    fn streamed(text: String, data: impl serde::Serialize + 'static) -> Self {
        Self { text, json: Box::new(move |out| serde_json::to_writer_pretty(out, &data)), succeeded: true }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments());
    match execute(cli.command).and_then(|output| print(output, cli.json)) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if matches!(error, Error::Input { .. }) { 2 } else { 1 })
        }
    }
}

/// The process's arguments, with `view` put in where they are none or begin with a scenario. Any other
/// word is left to be taken for a misspelt command.
fn arguments() -> Vec<std::ffi::OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_scenario = |word: &str| {
        let is_path = word.contains(['.', '/', '\\']) && !word.starts_with('-');
        is_path || crate::scenario::builtin::scenarios().iter().any(|entry| entry.name == word)
    };
    if cfg!(feature = "viewer") && arguments.get(1).is_none_or(|word| is_scenario(&word.to_string_lossy())) {
        arguments.insert(arguments.len().min(1), "view".into());
    }
    arguments
}

fn execute(command: Command) -> Result<Output> {
    match command {
        #[cfg(feature = "viewer")]
        Command::View(options) => view::execute(options),
        Command::Replay(options) => replay::execute(&options),
        Command::Run(options) => run::execute(&options),
        Command::Compare(options) => compare::execute(options),
        Command::Merge(options) => merge::execute(&options),
        Command::Reproduce(options) => reproduce::execute(&options),
        Command::Classify(options) => classify::execute(&options),
        Command::Render(options) => render::execute(&options),
        Command::List(options) => list::execute(&options),
        Command::Bench(options) => bench::execute(&options),
        Command::Doctor => doctor::execute(),
    }
}

fn print(output: Output, as_json: bool) -> Result<bool> {
    let mut out = std::io::BufWriter::new(std::io::stdout());
    let written =
        if as_json { (output.json)(&mut out).map_err(Into::into) } else { write!(out, "{}", output.text) };
    match written.and_then(|()| writeln!(out)).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::input("standard output", error))
        }
        _ => Ok(output.succeeded),
    }
}
