//! Finds what each key names, and builds its part.

#[cfg(not(target_family = "wasm"))]
use rayon::prelude::*;
use tooltrail_core::body::Stale;
use tooltrail_core::session::CallId;
use tooltrail_core::view::{CallView, Entry, EntryId};

use crate::call_parts::CallText;
use crate::revisions::attachment_revision;
use crate::tree::TreeItem;
use crate::wire::{Loaded, Part, Ref};
use crate::{Key, Page};

impl<'s> Page<'s> {
    /// The parts that `keys` name, and those that are certain to be wanted with them.
    pub fn load(&self, keys: &[String]) -> Result<Vec<Loaded>, Stale> {
        let mut loaded = Vec::new();
        let mut items = Vec::new();
        let mut nearby_entries = Vec::new();
        for text in keys {
            let gone = || Loaded { key: text.clone(), rev: 0, part: Part::Gone };
            let Some(key) = Key::parse(text) else {
                loaded.push(gone());
                continue;
            };
            match self.find_item(key, &mut nearby_entries) {
                Some(item) => items.push(item),
                None => loaded.push(self.load_leaf(key)?.unwrap_or_else(gone)),
            }
        }
        #[cfg(not(target_family = "wasm"))]
        let items = items.par_iter();
        #[cfg(target_family = "wasm")]
        let items = items.iter();
        let parts_by_item: Result<Vec<_>, Stale> = items.map(|item| self.load_item(item)).collect();
        loaded.extend(parts_by_item?.into_iter().flatten());
        Ok(loaded)
    }

    /// The session's newest prompt, reply or group of calls.
    pub fn newest(&self) -> Option<Ref> {
        self.viewer.newest().map(|entry| self.entry_reference(&entry))
    }

    /// Entries are made several at a time, and the next key is likely to name one of the others. So
    /// `nearby` keeps them from one key to the next.
    fn find_item(&self, key: Key, nearby: &mut Vec<Entry<'s>>) -> Option<TreeItem<'s>> {
        match key {
            Key::Entry(id) => {
                if !nearby.iter().any(|entry| entry.id == id) {
                    *nearby = self.viewer.entries_around(id);
                }
                let index = nearby.iter().position(|entry| entry.id == id)?;
                Some(TreeItem::Entry(nearby.swap_remove(index)))
            }
            Key::Footnote(index) => self.footnotes().nth(index),
            Key::Thinking { thread, block } => {
                let is_its_group = |entry: &Entry<'s>| {
                    entry.id.thread == thread && entry.holds(block) && entry.group().is_some()
                };
                if !nearby.iter().any(is_its_group) {
                    *nearby = self.viewer.entries_around(EntryId::of_block(thread, block));
                }
                let entry = nearby.iter().find(|entry| is_its_group(entry))?;
                self.cards(entry, entry.group()?).into_iter().find(|card| card.key() == key)
            }
            Key::Card(id) => self.viewer.call(id).map(TreeItem::Call),
            Key::Review
            | Key::Attachment { .. }
            | Key::Input { .. }
            | Key::Output { .. }
            | Key::Diff { .. }
            | Key::Image { .. }
            | Key::Changes
            | Key::Net => None,
        }
    }

    /// The item's own part, and after it the leaves that the item shows from the start.
    pub(crate) fn load_item(&self, item: &TreeItem<'s>) -> Result<Vec<Loaded>, Stale> {
        let reference = self.reference(item);
        let part = match item {
            TreeItem::Entry(entry) => self.entry_part(entry)?,
            TreeItem::Footnote { notice, .. } => self.notice_part(notice)?,
            TreeItem::Thinking { text, live, .. } => self.thinking_part(text, *live)?,
            TreeItem::Call(call) => return self.card_parts(*call, reference),
        };
        Ok(vec![reference.with_part(part)])
    }

    /// Returns `None` if the key names no leaf.
    pub(crate) fn load_leaf(&self, key: Key) -> Result<Option<Loaded>, Stale> {
        match key {
            Key::Review => {
                let changes_rev = self.changes_revision(&self.viewer.entries(None));
                let reference = key.at(self.review_revision(changes_rev));
                Ok(Some(reference.with_part(self.review_part(&self.viewer.review()))))
            }
            Key::Attachment { thread, block, index } => {
                let Some(image) = self.attachment(thread, block, index) else { return Ok(None) };
                Ok(Some(key.at(attachment_revision(image)).with_part(self.image_part(image)?)))
            }
            Key::Changes => {
                let entries = self.viewer.entries(None);
                let reference = key.at(self.changes_revision(&entries));
                Ok(Some(reference.with_part(self.changes_part(&entries))))
            }
            Key::Net => {
                let entries = self.viewer.entries(None);
                let reference = key.at(self.changes_revision(&entries));
                Ok(Some(reference.with_part(self.net_part(&entries)?)))
            }
            Key::Input { call, chunk } => self.load_call_leaf(key, call, |view| {
                self.text_part(view, CallText::Input, chunk).map(Some)
            }),
            Key::Output { call, chunk } => self.load_call_leaf(key, call, |view| {
                self.text_part(view, CallText::Output, chunk).map(Some)
            }),
            Key::Diff { call, index } => {
                self.load_call_leaf(key, call, |view| self.diff_part(view, index))
            }
            Key::Image { call, index } => {
                self.load_call_leaf(key, call, |view| self.result_image_part(view, index))
            }
            Key::Entry(_) | Key::Footnote(_) | Key::Thinking { .. } | Key::Card(_) => Ok(None),
        }
    }

    fn load_call_leaf(
        &self,
        key: Key,
        call: CallId,
        build: impl FnOnce(CallView) -> Result<Option<Part>, Stale>,
    ) -> Result<Option<Loaded>, Stale> {
        let Some(view) = self.viewer.call(call) else { return Ok(None) };
        Ok(build(view)?.map(|part| key.at(self.call_revision(view)).with_part(part)))
    }
}
