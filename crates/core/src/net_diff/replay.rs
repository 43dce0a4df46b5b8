//! Plays calls in order over what is known of the files that they change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{self, Request};
use super::reads::{self, Shown};
use super::text::FileText;
use super::{Inexact, compare};
use crate::body::{BodyStore, Stale};
use crate::classify::change::{Change, CountsSource, Op};
use crate::classify::shell::{self, lex};
use crate::classify::tools::Tool;
use crate::classify::{Act, ActKind};
use crate::diff::{Hunk, Sign};
use crate::json::Document;
use crate::model::call::Call;
use crate::paths;
use crate::review::{FileChange, FlagKind, Write, Written};

/// What became of one file.
pub struct ReplayedFile<'s> {
    /// Each path that it has had, in order. There is at least one.
    pub paths: Vec<&'s str>,
    pub is_created: bool,
    pub is_deleted: bool,
    pub diff: Result<Vec<Hunk>, Inexact>,
}

#[derive(Default)]
struct TrackedFile<'s> {
    paths: Vec<&'s str>,
    text: FileText,
    is_changed: bool,
    is_created: bool,
    is_deleted: bool,
    /// Why `text` cannot be trusted, if it cannot.
    problem: Option<Inexact>,
}

impl TrackedFile<'_> {
    /// Works on the text, unless that is lost already. The first problem is the one that is kept.
    fn update(&mut self, work: impl FnOnce(&mut FileText) -> Result<(), Inexact>) {
        if self.problem.is_none() {
            self.problem = work(&mut self.text).err();
        }
    }

    /// What a command wrote does not matter once all of the file is known again.
    fn forget_command(&mut self) -> bool {
        let can_forget = self.problem == Some(Inexact::Command) && self.text.is_whole();
        if can_forget {
            self.problem = None;
        }
        can_forget
    }

    fn see(&mut self, shown: &Shown) {
        if let Shown::Whole(text) = shown
            && self.forget_command()
        {
            self.update(|file| file.write(text));
        } else {
            self.update(|file| shown.add_to(file));
        }
    }

    /// Takes note that it was not there, unless an earlier call has shown that it was.
    fn note_created(&mut self) {
        if !self.is_changed && self.text.is_all_unknown() {
            self.is_created = true;
            self.text.is_end_known = true;
        }
    }

    fn write(&mut self, text: &str) {
        self.forget_command();
        self.update(|file| file.write(text));
    }

    fn delete(&mut self) {
        self.write("");
        self.is_deleted = true;
    }

    fn lose(&mut self, problem: Inexact) {
        self.problem.get_or_insert(problem);
    }
}

struct Replay<'s, 'b> {
    store: &'b dyn BodyStore,
    files: Vec<TrackedFile<'s>>,
    index_by_path: FxHashMap<&'s str, usize>,
}

/// The files that `calls` changed. The calls are in the order in which they happened.
pub fn replay<'s>(
    calls: &[&'s Call],
    store: &dyn BodyStore,
) -> Result<Vec<ReplayedFile<'s>>, Stale> {
    let changed_paths = changed_paths(calls);
    let mut replay = Replay { store, files: Vec::new(), index_by_path: FxHashMap::default() };
    for call in calls {
        // A script's own acts are only those that it set out to do. Its calls have the real ones.
        if call.has_taken_effect() && call.nested.is_empty() {
            if let [Act::Use(ActKind::Read, Some(path))] = call.acts.as_slice()
                && matches!(call.tool, Tool::Read | Tool::Command)
                && changed_paths.contains(path.as_str())
                && let Some(shown) = reads::shown_by(call, store)?
            {
                replay.file(path).see(&shown);
            }
            for change in call.changes() {
                replay.apply_change(call, change)?;
            }
        }
        replay.apply_command(call)?;
    }
    let changed = replay.files.into_iter().filter(|file| file.is_changed);
    let replayed = changed.map(|file| ReplayedFile {
        diff: file.problem.map_or_else(|| compare::hunks(&file.text), Err),
        paths: file.paths,
        is_created: file.is_created,
        is_deleted: file.is_deleted,
    });
    Ok(replayed.collect())
}

fn changed_paths<'s>(calls: &[&'s Call]) -> FxHashSet<&'s str> {
    let mut paths = FxHashSet::default();
    for call in calls {
        for change in call.changes() {
            paths.extend(change.path.as_deref());
            paths.extend(change.moved_from.as_deref());
        }
        for write in call.findings().iter().flat_map(|findings| &findings.writes) {
            paths.insert(write.path.as_str());
            paths.extend(write.moved_from.as_deref());
        }
    }
    paths
}

impl<'s> Replay<'s, '_> {
    fn file(&mut self, path: &'s str) -> &mut TrackedFile<'s> {
        let index = *self.index_by_path.entry(path).or_insert(self.files.len());
        if index == self.files.len() {
            self.files.push(TrackedFile { paths: vec![path], ..TrackedFile::default() });
        }
        &mut self.files[index]
    }

    fn rename(&mut self, from: &'s str, to: &'s str) {
        if from == to {
            return;
        }
        if self.index_by_path.contains_key(to) {
            self.move_over(from, to);
            return;
        }
        self.file(from).paths.push(to);
        if let Some(index) = self.index_by_path.remove(from) {
            self.index_by_path.insert(to, index);
        }
    }

    /// A move onto a known file deletes the one and writes the other.
    fn move_over(&mut self, from: &'s str, to: &'s str) {
        let source = self.file(from);
        let is_known = source.problem.is_none() && source.text.is_whole();
        let text = is_known.then(|| source.text.text_of(0..source.text.current.len()));
        source.delete();
        source.is_changed = true;
        let target = self.file(to);
        target.is_deleted = false;
        match text {
            Some(text) => target.write(&text),
            None => target.lose(Inexact::UnknownStart),
        }
    }

    fn apply_change(&mut self, call: &Call, change: &'s Change) -> Result<(), Stale> {
        let Some(path) = change.path.as_deref() else { return Ok(()) };
        let diff = change.diff.text(self.store)?;
        let request = self.request_of(call)?;
        let original = self.original_of(call)?;
        let file = self.file(change.moved_from.as_deref().unwrap_or(path));
        if change.op == Op::Create {
            file.note_created();
        } else if let Some(original) = original {
            file.see(&Shown::Whole(original));
        }
        file.is_deleted = false;
        // A cell reports the texts that it replaced, which need not be whole lines.
        let is_reported =
            matches!(change.counts_source, CountsSource::Reported(_)) && call.tool != Tool::Cell;
        match (change.op, &request) {
            (Op::Delete, _) => {
                let removed = edits::text_with_sign(&diff, Sign::Removed);
                if !removed.is_empty() {
                    file.see(&Shown::Whole(removed));
                }
                file.delete();
            }
            (Op::Create, Request::Write(text)) => file.write(text),
            (Op::Create, _) => file.write(&edits::text_with_sign(&diff, Sign::Added)),
            (Op::Edit, Request::Write(text)) if !is_reported => file.write(text),
            (Op::Edit, _) if change.moved_from.is_some() && !has_changed_lines(change) => {}
            (Op::Edit, _) => file.update(|text| edits::apply(text, &request, &diff, is_reported)),
        }
        file.is_changed = true;
        if let Some(from) = &change.moved_from {
            self.rename(from, path);
            self.file(path).is_changed = true;
        }
        Ok(())
    }

    fn request_of(&self, call: &Call) -> Result<Request, Stale> {
        let read = match call.tool {
            Tool::Write => Request::of_write,
            Tool::Edit => Request::of_edit,
            _ => return Ok(Request::Patch),
        };
        if call.changes().count() > 1 {
            return Ok(Request::Patch);
        }
        Ok(Document::parse(&call.input.text(self.store)?).root().unwrapped(read))
    }

    /// What the file held before the call, if its result says so.
    fn original_of(&self, call: &Call) -> Result<Option<String>, Stale> {
        let Some(outcome) = &call.outcome else { return Ok(None) };
        let detail = outcome.detail.text(self.store)?;
        let detail = Document::parse(&detail);
        let original = detail.root().first_of(&["originalFile", "originalFileContents"]).str();
        // It is left empty for a large file.
        Ok(original.filter(|text| !text.is_empty()).map(String::from))
    }

    fn apply_command(&mut self, call: &'s Call) -> Result<(), Stale> {
        let Some(findings) = call.findings() else { return Ok(()) };
        let discards_work = findings.flags.iter().any(|flag| flag.kind == FlagKind::DiscardedWork);
        if discards_work && findings.writes.is_empty() {
            for file in self.files.iter_mut().filter(|file| file.is_changed) {
                file.lose(Inexact::Command);
            }
        }
        for write in &findings.writes {
            self.apply_to_folder(write);
            if let Some(from) = &write.moved_from {
                self.rename(from, &write.path);
            }
            let heredoc = self.heredoc_of(call, write)?;
            let file = self.file(&write.path);
            if write.change == FileChange::Created {
                file.note_created();
            }
            file.is_deleted = false;
            match (write.change, &write.written, heredoc) {
                (FileChange::Deleted, ..) => file.delete(),
                (FileChange::Moved, ..) if write.moved_from.is_some() => {}
                (_, Written::Heredoc, Some(text)) => file.write(&text),
                (_, Written::AppendedHeredoc, Some(text)) => file.update(|file| file.append(&text)),
                _ => file.lose(Inexact::Command),
            }
            file.is_changed = true;
        }
        Ok(())
    }

    /// A command's path may be a folder that holds files which were changed before.
    fn apply_to_folder(&mut self, write: &Write) {
        let folder = write.moved_from.as_deref().unwrap_or(&write.path);
        for file in &mut self.files {
            let is_inside =
                file.paths.last().is_some_and(|path| paths::relative(folder, path) != *path);
            if is_inside && write.change == FileChange::Deleted {
                file.delete();
            } else if is_inside {
                file.lose(Inexact::Command);
            }
        }
    }

    fn heredoc_of(&self, call: &Call, write: &Write) -> Result<Option<String>, Stale> {
        if write.written == Written::Unknown {
            return Ok(None);
        }
        let input = call.input.text(self.store)?;
        let line = lex::split(&Document::parse(&input).root().unwrapped(shell::command_text));
        Ok(line.commands.into_iter().nth(write.step).and_then(|command| command.heredoc))
    }
}

fn has_changed_lines(change: &Change) -> bool {
    change.counts().is_none_or(|counts| counts.added + counts.removed > 0)
}
