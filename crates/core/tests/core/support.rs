//! Reads records into a session, and writes its views as a short outline.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
use tooltrail_core::Lang;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::session::Session;
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::review::Tone;
use tooltrail_core::view::{Entry, EntryKind, NoticeView, StepState, Viewer};

pub fn jsonl(records: &[Value]) -> Vec<u8> {
    records.iter().flat_map(|record| format!("{record}\n").into_bytes()).collect()
}

pub struct Read {
    pub session: Session,
    files: Vec<Vec<u8>>,
    live: bool,
    pages: bool,
    lang: Lang,
}

impl BodyStore for Read {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.files[file].read(0, range)
    }
}

pub fn read(records: &[Value]) -> Read {
    read_bytes([&*jsonl(records)])
}

pub fn read_bytes<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Read {
    let mut read = Read {
        session: Session::default(),
        files: vec![Vec::new()],
        live: false,
        pages: false,
        lang: Lang::En,
    };
    chunks.into_iter().for_each(|chunk| read.append(0, chunk));
    read
}

impl Read {
    /// Adds bytes as a follower does, which tries the last line each time it reaches the end.
    pub fn append(&mut self, file: usize, bytes: &[u8]) {
        self.files[file].extend(bytes);
        self.session.feeds_mut()[file].feed(bytes);
        self.session.feeds_mut()[file].flush();
    }

    pub fn with_child(mut self, records: &[Value]) -> Self {
        self.files.push(Vec::new());
        let file = self.session.add_file();
        self.append(file, &jsonl(records));
        self
    }

    pub fn live(self) -> Self {
        Self { live: true, ..self }
    }

    pub fn with_pages(self) -> Self {
        Self { pages: true, ..self }
    }

    pub fn in_chinese(self) -> Self {
        Self { lang: Lang::Zh, ..self }
    }

    pub fn viewer(&self) -> Viewer<'_> {
        Viewer::new(&self.session, self.lang, self.live).grouping_browser_calls(self.pages)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&tooltrail_core::report::to_json(&self.viewer())).unwrap()
    }

    /// Every call's card, in order, with nested calls after the call that holds them.
    pub fn cards(&self) -> Vec<Card> {
        let notes = self.viewer().footnotes().into_iter().flat_map(|note| note.entries);
        self.cards_of(&self.viewer().entries(None).into_iter().chain(notes).collect::<Vec<_>>())
    }

    fn cards_of(&self, entries: &[Entry<'_>]) -> Vec<Card> {
        let of_entry = |entry: &Entry<'_>| match &entry.kind {
            EntryKind::Group(group) | EntryKind::Browser(group, _) => {
                let with_nested = |call| {
                    [
                        vec![self.viewer().card(call, self).unwrap()],
                        self.cards_of(&self.viewer().nested(call)),
                    ]
                };
                group.calls().flat_map(with_nested).flatten().collect()
            }
            EntryKind::Notice(notice) => self.cards_of(&notice.entries),
            _ => Vec::new(),
        };
        entries.iter().flat_map(of_entry).collect()
    }

    /// One line for each entry, and the status last.
    pub fn outline(&self) -> Vec<String> {
        let mut lines = self.lines(&self.viewer().entries(None));
        lines.extend(self.viewer().footnotes().iter().flat_map(|note| self.notice(note)));
        lines.extend(self.viewer().status().map(|status| format!("({})", status.key())));
        lines
    }

    #[track_caller]
    pub fn check(&self, expected: &[&str]) {
        assert_eq!(self.outline(), expected);
    }

    fn lines(&self, entries: &[Entry<'_>]) -> Vec<String> {
        let of_entry = |entry: &Entry<'_>| match &entry.kind {
            EntryKind::Prompt { text, images } => {
                vec![
                    images
                        .iter()
                        .fold(format!("> {text}"), |line, image| format!("{line} {}", image.label)),
                ]
            }
            EntryKind::Reply(text) => vec![(*text).to_owned()],
            EntryKind::Group(group) => {
                let notes = [
                    group.failure_note.clone(),
                    group
                        .notes
                        .iter()
                        .find(|note| note.tone == Tone::Bad)
                        .map(|note| note.text.clone()),
                    group.tag.clone(),
                    group.summary.counts.map(|counts| counts.to_string()),
                ];
                let row = notes
                    .iter()
                    .flatten()
                    .fold(group.summary.label.clone(), |row, note| format!("{row} · {note}"));
                let states: Vec<_> =
                    group.calls().map(|call| format!("{:?}", call.state).to_lowercase()).collect();
                let nested =
                    group.calls().flat_map(|call| self.indented(&self.viewer().nested(call)));
                std::iter::once(format!("[{row}] {}", states.join(" ")).trim_end().to_owned())
                    .chain(nested)
                    .collect()
            }
            EntryKind::Browser(_, page) => {
                let head = page
                    .address
                    .iter()
                    .fold(page.line(), |line, address| format!("{line} @ {address}"));
                let steps = page.steps.iter().map(|step| match step.state {
                    StepState::Complete | StepState::Active => format!("  {}", step.said.text()),
                    state => format!("  {} ({state:?})", step.said.text()),
                });
                std::iter::once(format!("<{head}>")).chain(steps).collect()
            }
            EntryKind::Review(_) => Vec::new(),
            EntryKind::Files(files) => {
                let counts = files.counts.map(|counts| format!(" {counts}")).unwrap_or_default();
                vec![format!("= {}{counts}", files.label)]
            }
            EntryKind::Notice(notice) => self.notice(notice),
        };
        entries.iter().flat_map(of_entry).collect()
    }

    fn notice(&self, notice: &NoticeView<'_>) -> Vec<String> {
        let parts = [
            notice.text.clone(),
            notice.failure_note.clone().unwrap_or_default(),
            notice.detail.text(self).unwrap(),
        ];
        let line =
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" | ");
        std::iter::once(format!("# {line}")).chain(self.indented(&notice.entries)).collect()
    }

    fn indented(&self, entries: &[Entry<'_>]) -> Vec<String> {
        self.lines(entries).into_iter().map(|line| format!("  {line}")).collect()
    }
}
