//! The terminal view.
//!
//! This crate is internal to tooltrail and changes without notice. It lays out
//! nothing of a session itself: that is `tooltrail-terminal`'s job, as for `show`.
//!
//! Invariant: while nothing moves, nothing is sent to the terminal.

mod activity;
mod answering;
mod app;
mod cells;
mod config;
mod frame;
mod input;
mod keys;
mod list;
mod paint;
mod pictures;
mod prompt;
pub mod screen;
mod search;
mod sidebar;
mod transcript;
mod view_settings;
mod wake;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tooltrail_service::Backend;

use app::{App, Effect};
pub use config::{Config, TerminalInfo};
use paint::Painter;
use screen::Screen;
use wake::{Wake, Waker};

/// Keys that come within this of each other share a frame.
const BURST: Duration = Duration::from_millis(1);

/// Runs until the user quits.
pub fn run(backend: Arc<dyn Backend>, config: Config) -> io::Result<()> {
    let (mut screen, mut waker) = (Screen::enter()?, Waker::start(&*backend)?);
    let mut painter = Painter::for_this_terminal(&config.terminal, config.images);
    let mut app = App::new(backend, config.lang, config.start, painter.cell(), waker.sender());
    waker.listen_to_keys();
    loop {
        let size = crossterm::terminal::size()?;
        let frame = app.frame(size.0.into(), size.1.into());
        screen.show(painter.cells(&frame, size, &app))?;
        let mut patience = app.after_frame();
        while let Some(wake) = waker.wait(patience) {
            let is_input = matches!(wake, Wake::Input(_));
            match app.take(wake) {
                Some(Effect::Quit) => return app.leave(),
                Some(Effect::Copy(text)) => screen.copy(&text)?,
                Some(Effect::Page(text)) => {
                    app.report_pager(screen.aside(|| screen::page(config.pager.as_deref(), &text))?)
                }
                Some(Effect::Suspend) => screen.aside(screen::suspend)?,
                None => {}
            }
            if is_input {
                waker.next_key();
            }
            patience = Some(BURST);
        }
    }
}
