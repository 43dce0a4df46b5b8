//! Builds parts: entries here, and cards in `cards`.

use std::cell::OnceCell;

use tooltrail_core::body::Stale;
use tooltrail_core::event::Image;
use tooltrail_core::model::session::{CallId, ThreadId};
use tooltrail_core::model::thread::Block;
use tooltrail_core::view::{Entry, EntryId, EntryKind, Files, ImageView, NoticeView};

use crate::outline::line;
use crate::revisions::attachment_revision;
use crate::tree::Branch;
use crate::wire::{ChangedFile, Code, Edit, Loaded, Part, Picture, Ref};
use crate::{Key, Page, markdown};

/// A notice shows this many bytes of its detail.
const MAX_DETAIL: usize = 200_000;

pub type Parts = Result<Vec<Loaded>, Stale>;

impl Ref {
    pub(crate) fn holding(self, part: Part) -> Loaded {
        Loaded { key: self.key, rev: self.rev, part }
    }
}

impl<'s> Page<'s> {
    /// The parts that `keys` name, and those that are certain to be wanted with them.
    pub fn load(&self, keys: &[String]) -> Parts {
        let mut loaded = Vec::new();
        // Entries of one turn are made together, so the last turn is kept.
        let mut around: Vec<Entry<'s>> = Vec::new();
        let mut branches = Vec::new();
        for text in keys {
            let gone = || Loaded { key: text.clone(), rev: 0, part: Part::Gone };
            let Some(key) = Key::parse(text) else {
                loaded.push(gone());
                continue;
            };
            match self.branch(key, &mut around) {
                Some(branch) => branches.push(branch),
                None => loaded.push(self.leaf(key)?.unwrap_or_else(gone)),
            }
        }
        #[cfg(not(target_family = "wasm"))]
        use rayon::prelude::*;
        #[cfg(not(target_family = "wasm"))]
        let each = branches.par_iter();
        #[cfg(target_family = "wasm")]
        let each = branches.iter();
        let built: Result<Vec<_>, Stale> = each.map(|branch| self.load_branch(branch)).collect();
        Ok(loaded.into_iter().chain(built?.into_iter().flatten()).collect())
    }

    fn branch(&self, key: Key, around: &mut Vec<Entry<'s>>) -> Option<Branch<'s>> {
        match key {
            Key::Entry(id) => {
                if around.iter().all(|entry| entry.id != id) {
                    *around = self.viewer.entries_around(id);
                }
                Some(Branch::Entry(
                    around.swap_remove(around.iter().position(|entry| entry.id == id)?),
                ))
            }
            Key::Footnote(index) => self.footnotes().nth(index),
            Key::Thinking(thread, block) => {
                let holds = |entry: &Entry<'s>| {
                    let blocks = entry.id.block
                        ..entry.id.block + entry.group().map_or(0, |group| group.items.len());
                    entry.id.thread == thread && blocks.contains(&block)
                };
                if !around.iter().any(holds) {
                    *around = self.viewer.entries_around(EntryId { thread, block, rank: 0 });
                }
                let entry = around.iter().find(|entry| holds(entry))?;
                self.cards(entry, entry.group()?).into_iter().find(|card| card.key() == key)
            }
            Key::Card(id) => self.viewer.call(id).map(Branch::Call),
            Key::Attachment(..)
            | Key::Input(..)
            | Key::Output(..)
            | Key::Diff(..)
            | Key::Image(..)
            | Key::Changes => None,
        }
    }

    /// A part that has none below it.
    pub(crate) fn leaf(&self, key: Key) -> Result<Option<Loaded>, Stale> {
        let (rev, part) = match key {
            Key::Attachment(thread, block, index) => {
                let Some(image) = self.attachment(thread, block, index) else { return Ok(None) };
                (attachment_revision(image), Some(self.image(image)?))
            }
            Key::Changes => {
                let entries = self.viewer.entries(None);
                (self.changes_revision(&entries), Some(self.changes(&entries)))
            }
            Key::Input(id, _) | Key::Output(id, _) | Key::Diff(id, _) | Key::Image(id, _) => {
                let Some(call) = self.viewer.call(id) else { return Ok(None) };
                (self.call_revision(call), self.call_leaf(call, key)?)
            }
            Key::Entry(_) | Key::Footnote(_) | Key::Thinking(..) | Key::Card(_) => (0, None),
        };
        Ok(part.map(|part| key.at(rev).holding(part)))
    }

    /// A branch's own part comes first.
    pub(crate) fn load_branch(&self, branch: &Branch<'s>) -> Parts {
        let reference = self.reference(branch);
        let part = match branch {
            Branch::Entry(entry) => self.entry(entry)?,
            Branch::Footnote(_, notice) => self.notice(notice)?,
            Branch::Thinking { text, live, .. } => self.thinking(text, *live)?,
            Branch::Call(call) => return self.card(*call, reference),
        };
        Ok(vec![reference.holding(part)])
    }

    fn entry(&self, entry: &Entry<'s>) -> Result<Part, Stale> {
        Ok(match &entry.kind {
            EntryKind::Prompt { text, images } => {
                let images = pictures(images, |index| {
                    let rev = attachment_revision(&images[index].image);
                    Key::Attachment(entry.id.thread, entry.id.block, index).at(rev)
                });
                Part::Prompt { text: text.trim().to_owned(), images }
            }
            EntryKind::Reply(text) => Part::Reply {
                text: (*text).to_owned(),
                markdown: markdown::nodes(text, self.highlight),
            },
            EntryKind::Group(group) => {
                let cards = self.cards(entry, group);
                Part::Group {
                    line: line(group),
                    cards: cards.iter().map(|card| self.reference(card)).collect(),
                    asks: self.asks(&cards),
                }
            }
            EntryKind::Browser(group, page) => {
                Part::Page(Box::new(self.page_card(entry, group, page)?))
            }
            EntryKind::Files(files) => self.files(files, false),
            EntryKind::Notice(notice) => self.notice(notice)?,
        })
    }

    /// Those of a group's cards that wait for the user.
    pub(crate) fn asks(&self, cards: &[Branch<'s>]) -> Vec<Ref> {
        let asking =
            cards.iter().filter(|card| card.call().is_some_and(|call| self.viewer.is_asking(call)));
        asking.map(|card| self.reference(card)).collect()
    }

    fn notice(&self, notice: &NoticeView<'s>) -> Result<Part, Stale> {
        let detail =
            tooltrail_core::text::first(notice.detail.text(self.store)?.trim_end(), MAX_DETAIL);
        Ok(Part::Notice {
            about: notice.about,
            text: notice.text.clone(),
            failure_note: notice.failure_note.clone(),
            detail: (!detail.is_empty()).then(|| Code::output(&detail)),
            entries: notice.entries.iter().map(|entry| self.entry_reference(entry)).collect(),
        })
    }

    fn changes(&self, entries: &[Entry<'s>]) -> Part {
        match self.viewer.files(entries) {
            Some(files) => self.files(&files, true),
            None => Part::Files { label: String::new(), counts: None, files: Vec::new() },
        }
    }

    fn files(&self, files: &Files<'s>, with_turns: bool) -> Part {
        let session = self.viewer.session();
        let thread = session.thread(ThreadId::MAIN);
        let numbered = OnceCell::new();
        let turn = |id: CallId| {
            let numbered: &Vec<usize> = numbered.get_or_init(|| {
                (0..thread.turns.len()).filter(|&turn| self.viewer.is_numbered(turn)).collect()
            });
            let block = session.top_block(session.thread_of(id), session.call(id).block)?;
            Some(numbered.binary_search(&thread.turn_of(block)).ok()? + 1)
        };
        let file = |file: &tooltrail_core::view::ChangedFile<'_>| {
            let edits = file.edits.iter().map(|edit| Edit {
                call: session.call(edit.call.id).id.clone(),
                diff: Key::Diff(edit.call.id, edit.index).at(self.call_revision(edit.call)),
                turn: with_turns.then(|| turn(edit.call.id)).flatten(),
            });
            ChangedFile { path: file.label.clone(), counts: file.counts, edits: edits.collect() }
        };
        Part::Files {
            label: files.label.clone(),
            counts: files.counts,
            files: files.files.iter().map(file).collect(),
        }
    }

    fn attachment(&self, thread: ThreadId, block: usize, index: usize) -> Option<&'s Image> {
        match self
            .viewer
            .session()
            .feeds()
            .get(thread.file)?
            .log
            .threads
            .get(thread.index)?
            .blocks
            .get(block)?
        {
            Block::Prompt(prompt) => prompt.images.get(index),
            Block::Reply { .. } | Block::Thinking(_) | Block::Call(_) | Block::Notice(_) => None,
        }
    }

    /// The type that a transcript claims is not trusted: an SVG can hold a script. A browser tells
    /// the kinds of bitmap apart by their bytes.
    pub(crate) fn image(&self, image: &Image) -> Result<Part, Stale> {
        let data = image.data.text(self.store)?;
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte);
        let is_bitmap =
            ["iVBOR", "/9j/", "R0lGOD", "UklGR"].iter().any(|start| data.starts_with(start));
        Ok(if is_bitmap && data.bytes().all(is_base64) {
            Part::Image { url: format!("data:image/png;base64,{data}") }
        } else {
            Part::Gone
        })
    }
}

pub fn pictures(images: &[ImageView], data: impl Fn(usize) -> Ref) -> Vec<Picture> {
    let picture = |(index, view): (usize, &ImageView)| Picture {
        label: view.label.clone(),
        size: view.image.size,
        data: data(index),
    };
    images.iter().enumerate().map(picture).collect()
}
