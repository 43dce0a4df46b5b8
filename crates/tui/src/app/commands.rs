//! Speaks to the agent of the session on screen: answers, follow-ups and stopping.

use tooltrail_core::ask::refusal_text;
use tooltrail_core::view::cards::menu::Pick;
use tooltrail_protocol::{Command, Refusal, Surface};
use tooltrail_terminal::folds::Choice;

use super::state::{App, Purpose};
use crate::command_sender::Outcome;
use crate::transcript::FormInput;

impl App {
    pub(super) fn send(&mut self, command: Command) {
        let Some(transcript) = &self.transcript else { return };
        self.note = Some(self.words.say("approval.sending"));
        if let Some(outcome) = self.commands.send(transcript.key().clone(), command) {
            self.report_outcome(outcome);
        }
    }

    pub(super) fn report_outcome(&mut self, outcome: Outcome) {
        self.note = None;
        self.refused_follow_up.clear();
        let Err(refusal) = outcome.result else { return };
        self.note = Some(refusal_text(refusal, self.words));
        if let Command::Prompt { text } = outcome.command {
            self.refused_follow_up = text;
        }
    }

    pub(super) fn choose_by_index(&mut self, index: usize) {
        let Some(transcript) = &self.transcript else { return };
        match transcript.choice_with_index(index) {
            Ok(Some(choice)) => self.choose(choice),
            Ok(None) => {}
            Err(error) => self.note = Some(error.text(self.words)),
        }
    }

    /// Acts on a row of an ask's menu.
    pub(super) fn choose(&mut self, choice: Choice) {
        if choice.pick == Pick::Write {
            self.start_typing(Purpose::Answer(choice), "");
        } else {
            self.fill_form(choice, FormInput::Picked);
        }
    }

    /// Sends the answer if the form is then complete.
    pub(super) fn fill_form(&mut self, choice: Choice, input: FormInput<'_>) {
        let Some(transcript) = &mut self.transcript else { return };
        match transcript.fill_form(&choice, input) {
            Ok(Some(answer)) => {
                self.send(Command::Answer { ask: choice.ask, answer, from: Surface::Terminal });
            }
            Ok(None) => {}
            Err(error) => self.note = Some(error.text(self.words)),
        }
    }

    pub(super) fn takes_follow_up(&self) -> bool {
        let Some(transcript) = &self.transcript else { return false };
        transcript.read(|loaded| loaded.session().asks.capabilities.prompt)
    }

    pub(super) fn resume_command(&self) -> Option<String> {
        self.transcript.as_ref()?.read(|session| session.viewer(self.lang).header().resume)
    }

    /// If the agent takes no follow-up, the footer says how else to go on.
    pub(super) fn start_follow_up(&mut self) {
        if self.takes_follow_up() {
            self.start_typing(Purpose::FollowUp, &self.refused_follow_up.clone());
        } else if let Some(command) = self.resume_command() {
            self.note = Some(self.words.named("terminal.resume", &command));
        } else {
            self.note = Some(refusal_text(Refusal::NotAccepted, self.words));
        }
    }
}
