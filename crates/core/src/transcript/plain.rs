//! The methods for a host that passes its calls directly, without any format.

use super::Transcript;
use crate::body::EmptyStore;
use crate::browser::Area;
use crate::classify::change::Op;
use crate::diff::Counts;
use crate::event::{Amendment, CallStart, Event, Outcome, Prompt};
use crate::json::{self, Document};
use crate::model::log::Log;
use crate::model::thread::Block;
use crate::paths;
use crate::state::Ending;
use crate::summary::LedgerRow;

/// # Plain calls
///
/// These can be mixed with records, as to add the prompts that a stream lacks.
impl Transcript {
    fn apply(&mut self, event: Event<'_>) {
        self.set_finished(false);
        self.log().apply(Event::ThreadSwitched(None));
        self.log().apply(event);
        self.log().read_results(&EmptyStore);
    }

    fn amend(&mut self, id: &str, amendment: Amendment) {
        self.log().apply(Event::CallAmended(id, amendment));
        self.log().read_results(&EmptyStore);
    }

    /// Starts a turn with what the user wrote.
    pub fn prompt(&mut self, text: &str) {
        let log = self.log();
        let thread = &log.threads[0];
        if thread.turns.last().is_some_and(|turn| turn.ending.is_none()) {
            let is_cut_off =
                log.open_calls.iter().any(|&index| log.calls[index].block >= thread.settled_blocks);
            self.end_turn(if is_cut_off { Ending::Interrupted } else { Ending::Success });
        }
        self.apply(Event::Prompt(Prompt { text: text.to_owned(), ..Prompt::default() }));
    }

    /// Adds to the agent's reply, which is Markdown. It may come in any pieces.
    pub fn reply(&mut self, text: &str) {
        self.apply(Event::ReplyChunk(text));
    }

    /// Adds to the agent's reasoning.
    pub fn think(&mut self, text: &str) {
        self.apply(Event::ThinkingChunk(text));
    }

    /// Starts a call, or replaces the input of the one with this `id`. The input is JSON, or else text.
    pub fn call(&mut self, id: &str, name: &str, input: &str) {
        let input = json::quote_unless_json(input);
        let input = Document::parse(&input);
        self.apply(Event::CallStarted(CallStart {
            revises: true,
            ..CallStart::new(id, name, input.root())
        }));
    }

    /// Says that a call waits for an approval, which you know by the id `approval`. Each use asks anew,
    /// even if the call was answered before or has a result, until its turn has ended.
    pub fn ask(&mut self, id: &str, approval: &str) {
        self.amend(id, Amendment::Reopened);
        self.amend(id, Amendment::Approval { id: approval.to_owned(), note: None });
        // The call would otherwise count as interrupted.
        if self.is_finished {
            self.apply(Event::CallsLeftToApp);
        }
    }

    /// Ends a call. A rejected one is [`Ending::Cancelled`].
    pub fn result(&mut self, id: &str, ending: Ending, output: &str) {
        if let Some(stream) = self.stream() {
            stream.note_result(id);
        }
        self.apply(Event::CallEnded(
            id,
            Outcome { ending, output: output.to_owned().into(), ..Outcome::default() },
        ));
        // The turn may have been paused for just this call.
        if self.log().threads[0].turns.last().is_some_and(|turn| turn.is_paused) {
            self.apply(Event::CallsLeftToApp);
        }
    }

    /// Ends the turn.
    pub fn end_turn(&mut self, ending: Ending) {
        if let Some(stream) = self.stream() {
            stream.stop_waiting();
        }
        self.apply(Event::TurnEnded(ending));
    }

    /// Puts your own words in the place of the summary of the group that a call is in.
    pub fn heading(&mut self, id: &str, text: &str) {
        self.amend(id, Amendment::Heading(text.to_owned()));
    }

    /// Names the element that a [page tool's](Self::add_page_tool) call acted on. `area` is its left, top,
    /// width and height in the viewport's pixels.
    pub fn capture(&mut self, id: &str, name: &str, area: Option<[f32; 4]>) {
        let area = area.map(|[x, y, width, height]| Area { x, y, width, height });
        let name = if name.is_empty() { None } else { Some(name.to_owned()) };
        self.amend(id, Amendment::Element { name, area });
    }

    /// Tells what the last turn did to one file, once all its calls are known. When the turn has ended, this
    /// corrects the verbs and counts that were guessed from the calls' inputs.
    pub fn ledger(&mut self, path: &str, op: Op, added: u64, removed: u64) {
        let log = self.log();
        let Some(turn) = log.threads[0].turns.len().checked_sub(1) else { return };
        let path = paths::join(log.facts.cwd.as_deref().unwrap_or_default(), path);
        let shared = groups_that_write(log, turn, &path) > 1;
        let thread = &mut log.threads[0];
        let ledger = &mut thread.turns[turn].ledger;
        ledger.retain(|row| row.path != path);
        ledger.push(LedgerRow { path, op, counts: Some(Counts { added, removed }), shared });
        thread.mark_turn_changed();
    }
}

/// How many groups in a turn of the main thread change the file at `path`.
fn groups_that_write(log: &Log, turn: usize, path: &str) -> usize {
    let writes = |block: &Block| {
        let Block::Call(index) = block else { return false };
        log.calls[*index].changes().any(|change| change.path.as_deref() == Some(path))
    };
    let thread = &log.threads[0];
    let groups = thread.blocks[thread.blocks_of_turn(turn)].split(|block| !block.is_work());
    groups.filter(|group| group.iter().any(writes)).count()
}
