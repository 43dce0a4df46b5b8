//! `tooltrail show`: picks a session, and prints it once or as it grows.

use std::env;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use tooltrail_core::body::Stale;
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, Unreadable, report};
use tooltrail_engine::{Error, Follower, Progress, Roots, Settings, Tracked};

use crate::args::Show;
use crate::pick::{self, Picked};
use crate::printer::Printer;

pub fn run(args: &Show, lang: Lang) -> Result<()> {
    let wanted = args.session.clone().map_or_else(|| newest(args.follow, lang), Ok)?;
    let Picked { tracked, follower, .. } = pick::open(&wanted)?;
    print(tracked, follower, args, lang)
}

/// The newest session. Someone who follows on a machine with none is about to start one.
fn newest(waits: bool, lang: Lang) -> Result<PathBuf, Error> {
    let (folder, roots) = (env::current_dir().unwrap_or_default(), Roots::of(&Settings::load()?));
    let mut found = tooltrail_engine::newest(&folder, &roots);
    if waits && found.is_err() {
        _ = writeln!(io::stderr(), "{}", Words::of(lang).say("session.awaited"));
    }
    while waits && found.is_err() {
        thread::sleep(Duration::from_millis(200));
        found = tooltrail_engine::newest(&folder, &roots);
    }
    found
}

/// A pipe is always followed to its end, since that is what piping an agent in is for.
fn print(mut tracked: Tracked, mut follower: Follower, args: &Show, lang: Lang) -> Result<()> {
    let mut printer = Printer::new(args.expand);
    let mut last_json = String::new();
    if args.follow {
        tracked.expect_growth();
    }
    loop {
        let is_last = tracked.is_closed() || !(args.follow || tracked.is_pipe());
        let was_live = tracked.is_live();
        match tracked.check() {
            Err(Error::Unreadable { why, .. })
                if !is_last && (tracked.is_pipe() || is_early(why)) => {}
            Err(error) => return Err(error.into()),
            Ok(()) if args.json && (is_last || args.follow) => {
                let json = report::to_json(&tracked.viewer(lang));
                if json != last_json {
                    writeln!(io::stdout(), "{json}")?;
                    last_json = json;
                }
            }
            Ok(()) if args.json => {}
            Ok(()) => match printer.update(&tracked, lang, is_last) {
                Err(error) if error.is::<Stale>() => {
                    tracked.reload()?;
                    printer.update(&tracked, lang, is_last)?;
                }
                result => result?,
            },
        }
        if is_last {
            // Freeing a long session piece by piece takes time, and the process is about to end.
            std::mem::forget(tracked);
            return Ok(());
        }
        if next_change(&mut tracked, &mut follower, was_live)? == Progress::Replaced {
            printer.restart();
        }
    }
}

/// Whether a file could still become a transcript.
fn is_early(why: Unreadable) -> bool {
    matches!(why, Unreadable::Empty | Unreadable::Unfinished)
}

/// Waits until the session has changed, which its going quiet for long enough does too.
fn next_change(tracked: &mut Tracked, follower: &mut Follower, was_live: bool) -> Result<Progress> {
    loop {
        let progress = tracked.take(follower.wait(tracked.files()))?;
        if progress != Progress::None || tracked.is_live() != was_live {
            return Ok(progress);
        }
    }
}
