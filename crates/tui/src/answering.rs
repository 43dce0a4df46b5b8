//! Speaks to the agent: answers, follow-up prompts and stopping.

use std::thread;

use tooltrail_core::ask::{Answer, Surface, refusal_text};
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::cards::menu::{Form, Pick};
use tooltrail_protocol::{Command, Refusal, SessionKey};
use tooltrail_terminal::folds::Choice;

use crate::app::{App, Purpose};
use crate::prompt::Prompt;
use crate::wake::Wake;

impl App {
    /// `typed` comes back with a refusal, so that it is not lost.
    fn send(&mut self, typed: Option<String>, command: Command) {
        let Some(transcript) = &self.transcript else { return };
        let key = SessionKey::parse(&transcript.id);
        let (backend, sender) = (self.backend.clone(), self.sender.clone());
        self.note = Some(self.words.say("approval.sending"));
        thread::spawn(move || sender.send(Wake::Sent(backend.send(&key, command), typed)));
    }

    pub fn sent(&mut self, result: Result<(), Refusal>, typed: Option<String>) {
        self.note = result.err().map(|refusal| refusal_text(refusal, self.words));
        self.unsent = typed.filter(|_| result.is_err()).unwrap_or_default();
    }

    pub fn pick_number(&mut self, index: usize) {
        match self.transcript.as_ref().map(|transcript| transcript.numbered(index)) {
            Some(Ok(Some(choice))) => self.pick(choice),
            Some(Err(word)) => self.note = Some(self.words.say(word)),
            Some(Ok(None)) | None => {}
        }
    }

    pub fn pick(&mut self, choice: Choice) {
        match choice.pick.clone() {
            Pick::Write => self.typing = Some((Purpose::Write(choice), Prompt::default())),
            pick => self.fill(&choice, |form, card| form.take(pick, card)),
        }
    }

    pub fn fill(
        &mut self,
        choice: &Choice,
        change: impl FnOnce(&mut Form, &Card) -> Option<Answer>,
    ) {
        match self.transcript.as_mut().map(|transcript| transcript.fill(choice, change)) {
            Some(Ok(Some(answer))) => {
                let request =
                    Command::Answer { ask: choice.ask.clone(), answer, from: Surface::Terminal };
                self.send(None, request);
            }
            Some(Err(word)) => self.note = Some(self.words.say(word)),
            Some(Ok(None)) | None => {}
        }
    }

    pub fn start_follow_up(&mut self) {
        let Some(transcript) = &self.transcript else { return };
        match transcript.read(|tracked| {
            (tracked.session().asks.takes.prompt, tracked.viewer(self.lang).header().resume)
        }) {
            (true, _) => self.typing = Some((Purpose::FollowUp, Prompt::with(&self.unsent))),
            (false, Some(command)) => {
                self.note = Some(self.words.named("terminal.resume", &command))
            }
            (false, None) => self.note = Some(refusal_text(Refusal::NotAccepted, self.words)),
        }
    }

    /// Sends a follow-up prompt, or with none, stops the turn.
    pub fn tell(&mut self, prompt: Option<String>) {
        self.send(prompt.clone(), prompt.map_or(Command::Stop, |text| Command::Prompt { text }));
    }
}
