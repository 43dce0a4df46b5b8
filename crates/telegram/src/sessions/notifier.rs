//! Reports on one session: on all of it if it is followed, and else only on its asks and long turns.

use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::event::Millis;
use tooltrail_core::other_machine::folder_name;
use tooltrail_core::session::ThreadId;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::Status;
use tooltrail_core::view::{CurrentActivity, EventCursor, SessionEvent, Viewer};
use tooltrail_service::{LoadedSession, SessionWatch};

use super::follow_ups::FollowUps;
use super::turn::Turn;
use super::{calls, verdict};
use crate::asks::SessionAsks;
use crate::chat::Chat;
use crate::markup::Text;
use crate::masking::masked;
use crate::messages;
use crate::outbound::message::Origin;
use crate::outbound::saved::Progress;
use crate::session_writer::SessionWriter;

/// The end of a turn that took longer than this is sent, even if its session is not followed.
const LONG_TURN: Duration = Duration::from_secs(60);
/// A session with no open turn and no ask is let go once it has not changed for this long.
const RELEASE_AFTER: Duration = Duration::from_secs(30);
/// A driver may offer a turn's last reply as a plan just after that reply is written. The reply is held
/// back for this long, so that the ask can take its place.
const WAIT_FOR_PLAN: Duration = Duration::from_secs(2);

/// The part of a session that is not to be reported.
pub enum History {
    FirstBlocks(usize),
    /// All up to the last block that was recorded before this time.
    Before(Millis),
    /// What the last bridge reported, and all that was recorded before this time.
    Resumed {
        progress: Progress,
        before: Millis,
    },
}

pub struct SessionNotifier {
    pub asks: SessionAsks,
    pub follow_ups: FollowUps,
    id: String,
    workspace: String,
    watch: SessionWatch,
    cursor: EventCursor,
    turn: Option<Turn>,
    activity: CurrentActivity,
    /// True from when the chat sends a prompt until the next turn starts.
    has_prompt_from_chat: bool,
    has_been_read: bool,
    /// True if the session has changed since its events were last reported.
    has_news: bool,
    last_change: Instant,
}

/// How a turn ended.
struct TurnEnd<'a> {
    status: Status,
    last_reply: &'a str,
    /// True if a followed session has been sent that reply already.
    is_reply_reported: bool,
    /// It is empty if the turn has no verdict.
    verdict: Text,
    last_error: &'a str,
    recorded_at: Option<Millis>,
}

impl SessionNotifier {
    pub fn new(
        summary: &SessionSummary,
        watch: SessionWatch,
        history: History,
        now: Instant,
    ) -> Self {
        let count_before = |time| watch.session().read(|session| blocks_before(time, session));
        let (history_blocks, has_prompt_from_chat) = match history {
            History::FirstBlocks(blocks) => (blocks, false),
            History::Before(time) => (count_before(time), false),
            History::Resumed { progress, before } => {
                (progress.blocks.max(count_before(before)), progress.is_awaited)
            }
        };
        Self {
            asks: SessionAsks::default(),
            follow_ups: FollowUps::default(),
            id: summary.id.clone(),
            workspace: summary.workspace.clone(),
            watch,
            cursor: EventCursor::after(history_blocks),
            turn: None,
            activity: CurrentActivity::Thinking,
            has_prompt_from_chat,
            has_been_read: false,
            has_news: false,
            last_change: now,
        }
    }

    /// How many of the session's blocks are history, or have been reported.
    pub fn passed_blocks(&self) -> usize {
        self.cursor.blocks()
    }

    pub fn progress(&self) -> Progress {
        let is_turn_awaited = self.turn.as_ref().is_some_and(|turn| turn.is_started_from_chat);
        Progress {
            blocks: self.passed_blocks(),
            is_awaited: self.has_prompt_from_chat || is_turn_awaited,
        }
    }

    pub fn note_prompt_from_chat(&mut self) {
        self.has_prompt_from_chat = true;
    }

    pub fn is_finished(&self, now: Instant) -> bool {
        let is_quiet = now.duration_since(self.last_change) >= RELEASE_AFTER;
        is_quiet && !self.has_news && self.turn.is_none() && !self.asks.is_any_waiting()
    }

    pub fn update(&mut self, chat: &Chat, signs_messages: bool, now: Instant) {
        let shared_session = self.watch.session().clone();
        shared_session.read(|session| {
            let viewer = session.viewer(chat.config.lang).for_sending_away();
            let writer = self.writer(chat, &viewer, signs_messages);
            let has_changed = self.watch.take_change().is_some();
            if has_changed || !self.has_been_read {
                self.activity = calls::activity_without_secrets(&viewer);
                self.asks.update(&viewer, session.bodies(), now);
                self.has_been_read = true;
                self.has_news = true;
                self.last_change = now;
            }
            // What is not reported now stays in its transcript until the outbox has room.
            if self.has_news && !chat.outbox.is_full() {
                let events = viewer.news(&mut self.cursor);
                self.report_all(events, session, &writer, now);
                self.has_news = false;
            }
            self.follow_ups.acknowledge(&session.session().asks.queued_prompts, &writer, now);
            if let Some(turn) = &mut self.turn {
                turn.show_status(&self.activity, &writer, now);
            }
            self.asks.show(&writer, now);
        });
    }

    fn writer<'a>(
        &self,
        chat: &'a Chat,
        viewer: &Viewer<'_>,
        signs_messages: bool,
    ) -> SessionWriter<'a> {
        let header = viewer.header();
        let project = masked(&folder_name(&self.workspace));
        SessionWriter {
            chat,
            origin: Origin::new(&self.id, &self.workspace, &header.title),
            agent_name: masked(header.agent_name.unwrap_or_default()),
            signature: messages::signature(&project, &masked(&header.title)),
            signs_messages,
            has_driver: header.takes.prompt,
            is_followed: chat.read_state(|state| state.follows(&self.id)),
        }
    }

    /// A reply that comes together with its turn's end is left to that, so that it carries the verdict.
    fn report_all(
        &mut self,
        events: Vec<SessionEvent<'_>>,
        session: &LoadedSession,
        writer: &SessionWriter<'_>,
        now: Instant,
    ) {
        let mut is_reply_reported = true;
        let mut events = events.into_iter().peekable();
        while let Some(event) = events.next() {
            let is_before_success =
                matches!(events.peek(), Some(SessionEvent::Ended { status: Status::Success, .. }));
            if is_before_success && self.turn.is_some() && matches!(event, SessionEvent::Reply(_)) {
                is_reply_reported = false;
            } else {
                self.report(event, is_reply_reported, session, writer, now);
                is_reply_reported = true;
            }
        }
    }

    fn report(
        &mut self,
        event: SessionEvent<'_>,
        is_reply_reported: bool,
        session: &LoadedSession,
        writer: &SessionWriter<'_>,
        now: Instant,
    ) {
        let viewer = session.viewer(writer.chat.config.lang);
        match event {
            SessionEvent::Started { prompt, at } => {
                self.start_turn(prompt, at.map(|time| viewer.by_readers_clock(time)), writer, now);
            }
            SessionEvent::Ended { turn, status, reply, error, at } => {
                let viewer = session.viewer(writer.chat.config.lang).for_sending_away();
                let end = TurnEnd {
                    status,
                    last_reply: reply,
                    is_reply_reported,
                    verdict: verdict::of_turn(&viewer, turn),
                    last_error: error,
                    recorded_at: at.map(|time| viewer.by_readers_clock(time)),
                };
                self.end_turn(&end, writer, now);
            }
            SessionEvent::Reply(_) | SessionEvent::Called(_) | SessionEvent::Returned(_)
                if !writer.is_followed => {}
            SessionEvent::Reply(text) => self.send_reply(text, &Text::default(), writer, now),
            SessionEvent::Called(call) => calls::send_call(call, session, writer),
            SessionEvent::Returned(call) => calls::send_result(call, session, writer),
        }
    }

    fn send_reply(&mut self, text: &str, verdict: &Text, writer: &SessionWriter<'_>, now: Instant) {
        let earliest = writer.has_driver.then_some(now + WAIT_FOR_PLAN);
        if self.asks.show_plan_in_place_of(text, writer) || text.trim().is_empty() {
            send_alone(verdict, writer);
        } else {
            writer.send_reply(text, verdict, earliest);
        }
    }

    fn start_turn(
        &mut self,
        prompt: &str,
        recorded_at: Option<Millis>,
        writer: &SessionWriter<'_>,
        now: Instant,
    ) {
        let folder = masked(&folder_name(&self.workspace));
        let heading = messages::turn_start(&writer.agent_name, &folder, &masked(prompt));
        let mut turn = Turn::new(heading, recorded_at, now);
        turn.is_started_from_chat = std::mem::take(&mut self.has_prompt_from_chat);
        // Its first message must be queued before those about its calls and replies.
        turn.show_status(&CurrentActivity::Thinking, writer, now);
        self.turn = Some(turn);
    }

    fn end_turn(&mut self, end: &TurnEnd<'_>, writer: &SessionWriter<'_>, now: Instant) {
        let Some(mut turn) = self.turn.take() else { return };
        turn.remove_status(writer);

        let is_long = turn.duration_until(end.recorded_at, now) > LONG_TURN;
        let is_expected =
            writer.is_followed || turn.is_started_from_chat || self.has_prompt_from_chat;
        if !is_long && !is_expected {
            return;
        }
        let agent = &writer.agent_name;
        let words = writer.chat.words;
        match end.status {
            Status::Error => {
                let failure = messages::turn_failed(agent, &masked(end.last_error), words);
                writer.send_signed(failure.line(&end.verdict));
            }
            // The user has stopped it at their computer, and needs no message to know that.
            Status::Cancelled if !is_expected => {}
            Status::Cancelled | Status::Interrupted => {
                writer.send_signed(messages::turn_stopped(agent, words).line(&end.verdict));
            }
            Status::Success if writer.is_followed && end.is_reply_reported => {
                send_alone(&end.verdict, writer);
            }
            Status::Success => self.send_reply(end.last_reply, &end.verdict, writer, now),
            Status::Running | Status::Blocked => {}
        }
    }
}

/// Sends a verdict that no reply carries, unless it is empty.
fn send_alone(verdict: &Text, writer: &SessionWriter<'_>) {
    if !verdict.as_str().is_empty() {
        writer.send_signed(verdict.clone());
    }
}

/// The number of blocks up to and including the last one that was recorded before `time`.
fn blocks_before(time: Millis, session: &LoadedSession) -> usize {
    let times = &session.session().thread(ThreadId::MAIN).times;
    let viewer = session.viewer(Lang::En);
    let is_before = |recorded: Millis| viewer.by_readers_clock(recorded) < time;
    let last = times.iter().rposition(|recorded| recorded.is_some_and(is_before));
    last.map_or(0, |last| last + 1)
}
