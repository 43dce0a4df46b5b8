//! The crate's public face: bytes go in here, and views come out.

mod plain;

use crate::classify::tools::ToolRow;
use crate::model::log::Log;
use crate::model::session::{Session, ThreadId};
use crate::view::Viewer;
use crate::{Lang, Unreadable, report};

/// One session, read as it arrives. It keeps the bytes that it is fed.
#[derive(Default)]
pub struct Transcript {
    session: Session,
    bytes: Vec<u8>,
    is_finished: bool,
    groups_pages: bool,
    /// The earliest block that has changed: since [`changes`](Self::changes), and since it was drawn.
    touched: [Option<usize>; 2],
    /// The language of the entries that have been reported, and the last block of each.
    reported: (Lang, Vec<usize>),
}

/// # Setting up
///
/// These bear only on calls that come later. Names match ignoring case and underscores.
impl Transcript {
    /// A transcript with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Treats the tool `name` as the known tool `like`, such as `Bash`, `Read`, `Edit`, `Grep` or `Task`.
    /// Its input should have the same keys, as `command` or `path`.
    pub fn map_tool(&mut self, name: &str, like: &str) {
        self.log().aliases.add(name, like);
    }

    /// Gives words and an icon to the card of a tool that is like no known one.
    pub fn describe_tool(&mut self, name: &str, row: ToolRow) {
        self.log().aliases.describe(name, row);
    }

    /// Tells each run of actions on a web page as one [`Entry::Page`](crate::Entry::Page), as tooltrail does.
    /// Without this, they are calls of a group like any others.
    pub fn group_page_sessions(&mut self) {
        self.groups_pages = true;
        self.log().threads[0].touch(0);
    }

    /// Takes `name` for a tool that acts on a web page, and turns [page sessions](Self::group_page_sessions) on.
    ///
    /// `verb` is `click`, `fill`, `select`, `check`, `uncheck`, `press`, `hover`, `scroll`, `navigate`, `drag`,
    /// `upload`, `dialog` or `eval`. With `None`, each call has its verb under `action`. With any other verb, a
    /// call only reads the page. The input has its target under `selector`, `ref`, `name`, `element` or `url`,
    /// and its value under `value`, `text` or `key`.
    pub fn add_page_tool(&mut self, name: &str, verb: Option<&str>) {
        self.log().aliases.add_browser_tool(name, verb);
        self.group_page_sessions();
    }
}

/// # Records
impl Transcript {
    /// Reads more of a transcript or a stream, whose format is told from its content. The bytes may
    /// end anywhere, even inside a character. A stream's next run may follow its last.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.set_finished(false);
        self.bytes.extend_from_slice(bytes);
        self.session.feeds_mut()[0].feed(bytes);
    }

    /// Says that nothing more is on its way, so that a call with no result was interrupted. Until then, and
    /// once more comes, such a call is running. A file that is one JSON document is read only now.
    pub fn finish(&mut self) {
        self.set_finished(true);
        self.session.feeds_mut()[0].flush();
    }

    /// Whether the bytes so far are of a known format.
    ///
    /// # Errors
    ///
    /// Why they are not.
    pub fn check(&self) -> Result<(), Unreadable> {
        self.session.feeds()[0].agent().map(drop)
    }
}

/// # Views
impl Transcript {
    /// What is known of the session as a whole.
    pub fn session(&self, lang: Lang) -> report::Session {
        report::session(&self.viewer(lang))
    }

    /// All that has happened, in order.
    pub fn entries(&self, lang: Lang) -> Vec<report::Entry> {
        let viewer = self.viewer(lang);
        report::to_end(&viewer, viewer.entries(None))
    }

    /// How the [entries](Self::entries) differ from the last time that this was called. While a turn runs,
    /// it costs as much as the entries that have changed, however long the transcript is.
    pub fn changes(&mut self, lang: Lang) -> report::Changes {
        let (touched, (last_lang, mut blocks)) =
            (self.take_touched(0), std::mem::take(&mut self.reported));
        let viewer = self.viewer(lang);
        let start = viewer.first_affected(if lang == last_lang && !blocks.is_empty() {
            touched
        } else {
            0
        });
        let (first, entries) =
            (blocks.partition_point(|&block| block < start), viewer.entries_from(start));
        blocks.splice(first.., entries.iter().map(|entry| entry.key.block()));
        let entries = report::to_end(&viewer, entries);
        self.reported = (lang, blocks);
        report::Changes { first, entries }
    }

    /// The card of the call with this id.
    pub fn card(&self, id: &str, lang: Lang) -> Option<report::Card> {
        let (viewer, id) = (self.viewer(lang), self.session.find_call(id)?);
        let (card, call) =
            (viewer.card(viewer.call(id)?, &self.bytes).ok()?, self.session.call(id));
        let diffs = call.changes().filter_map(|change| {
            Some((change.path.clone().unwrap_or_default(), change.diff.text(&self.bytes).ok()?))
        });
        Some(report::Card {
            state: report::name_of(card.state),
            title: card.head.title,
            subtitle: card.head.subtitle,
            status: card.status,
            input: call.input.text(&self.bytes).ok()?,
            output: call.output().text(&self.bytes).ok()?,
            diffs: diffs.collect(),
        })
    }

    /// The session and its entries, as `tooltrail show --json` prints them.
    ///
    /// # Errors
    ///
    /// If it has no entries, and its bytes are of no known format.
    pub fn to_json(&self, lang: Lang) -> Result<String, Unreadable> {
        self.check().or_else(|why| {
            if self.session.thread(ThreadId::MAIN).blocks.is_empty() { Err(why) } else { Ok(()) }
        })?;
        Ok(report::to_json(&self.viewer(lang)))
    }
}

/// For tooltrail's own element.
#[doc(hidden)]
impl Transcript {
    pub fn viewer(&self, lang: Lang) -> Viewer<'_> {
        Viewer::new(&self.session, lang, !self.is_finished).grouping_pages(self.groups_pages)
    }

    pub fn store(&self) -> &Vec<u8> {
        &self.bytes
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// The earliest block that has changed since this was last called.
    pub fn take_undrawn(&mut self) -> usize {
        self.take_touched(1)
    }

    fn take_touched(&mut self, reader: usize) -> usize {
        if let Some(block) = self.session.take_touched() {
            self.touched = self
                .touched
                .map(|earlier| Some(earlier.map_or(block, |earlier| earlier.min(block))));
        }
        self.touched[reader].take().unwrap_or(usize::MAX)
    }

    fn log(&mut self) -> &mut Log {
        &mut self.session.feeds_mut()[0].log
    }

    fn set_finished(&mut self, is_finished: bool) {
        if std::mem::replace(&mut self.is_finished, is_finished) != is_finished {
            // It bears on the last turn, and on any sub-agent that was left in the background.
            let log = self.log();
            log.has_agent_news |= log.spawns.iter().any(|&index| log.calls[index].in_background());
            log.threads[0].touch_turn();
        }
    }
}
