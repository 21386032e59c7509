//! `mlyn engine`: Sanmill's dialect of UCI on standard input and output.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use super::context::Context;
use super::failure::Done;
use super::limits::Limits;
use super::output::Output;
use super::searching::Reading;
use crate::engine::{Client, Engine, EngineResources, MAX_LINE_BYTES, MOST_TABLEBASES, Request};
use crate::{Access, Error, Result};

/// How many lines are read ahead of the one being answered.
const READ_AHEAD: usize = 64;
/// A script sends `quit` right behind its `go`, and should still get the search that it asked for.
const GRACE_BEFORE_QUIT: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args, context: &Context, out: &mut Output) -> Done {
    if context.json {
        let message = "the engine speaks its own protocol, not JSON; leave out --json";
        return Err(Error::Input(message.into()).into());
    }
    let reading = Reading {
        books: true,
        access: Access::Read,
        limits: Limits {
            memory: args.limits.memory.map(|all| all / MOST_TABLEBASES),
            ..args.limits
        },
    };
    let resources = EngineResources {
        tablebases: reading.options(),
        search_time: context.search_time,
        threads: args.limits.threads.map(usize::from),
    };
    let mut engine = Engine::new(context.db()?, context.rules, context.notation, resources)?;
    let mut console = Console {
        input: read_in_background(),
        waiting: VecDeque::new(),
        answering_since: Instant::now(),
        out,
        written: Ok(()),
    };
    while console.written.is_ok() {
        let command = console.next_command();
        if !engine.respond(command, &mut console) {
            break;
        }
    }
    console.written
}

/// The commands on standard input. A thread reads them, so that a search can hear `stop`.
fn read_in_background() -> Receiver<Result<Request>> {
    let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = read_line(&mut input) {
            let mut commands = line.split(|&byte| byte == b'\r').map(Request::parse);
            if commands.any(|command| sender.send(command).is_err()) {
                return;
            }
        }
    });
    receiver
}

/// The next line. Of one that is too long, only enough is kept to show that it is.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let read = (input.by_ref().take(MAX_LINE_BYTES as u64 + 1)).read_until(b'\n', &mut line)?;
    if line.pop_if(|end| *end == b'\n').is_none() && read > MAX_LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok((read > 0).then_some(line))
}

struct Console<'a> {
    input: Receiver<Result<Request>>,
    /// The commands that came during a search.
    waiting: VecDeque<Result<Request>>,
    answering_since: Instant,
    out: &'a mut Output,
    written: Done,
}

impl Console<'_> {
    /// The end of the input is a `quit`.
    fn receive(&self) -> Result<Request> {
        self.input.recv().unwrap_or(Ok(Request::Quit))
    }

    fn next_command(&mut self) -> Result<Request> {
        let command = self.waiting.pop_front().unwrap_or_else(|| self.receive());
        self.answering_since = Instant::now();
        command
    }

    /// Takes in a command that came during a search.
    fn hold(&mut self, command: Result<Request>) {
        match command {
            Ok(Request::Nothing) => {}
            Ok(Request::IsReady) if self.waiting.is_empty() => self.send("readyok"),
            _ => self.waiting.push_back(command),
        }
    }
}

impl Client for Console<'_> {
    fn send(&mut self, line: &str) {
        if self.written.is_ok() {
            self.written = writeln!(self.out, "{line}").and_then(|()| self.out.flush());
        }
    }

    fn wants_stop(&mut self, infinite: bool) -> bool {
        while self.waiting.len() < READ_AHEAD {
            match self.input.try_recv() {
                Ok(command) => self.hold(command),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.hold(Ok(Request::Quit)),
            }
        }
        let commands = self.waiting.iter().flatten();
        let mut meant_for_this = commands.take_while(|next| !matches!(next, Request::Go(_)));
        let may_quit = || self.answering_since.elapsed() > GRACE_BEFORE_QUIT;
        self.written.is_err()
            || infinite && !self.waiting.is_empty()
            || meant_for_this.any(|c| *c == Request::Stop || *c == Request::Quit && may_quit())
    }

    fn await_stop(&mut self) {
        while self.waiting.is_empty() && self.written.is_ok() {
            let command = self.receive();
            self.hold(command);
        }
    }
}
