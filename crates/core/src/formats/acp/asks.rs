//! What the agent asks the user: a permission, a form, or to open an address.

use super::HostRemark;
use super::calls::CallIds;
use super::forms::OpenForm;
use super::session::Session;
use crate::event::{Amendment, Emit, Event, Label, Outcome};
use crate::formats::common::question::Question;
use crate::formats::common::stream::emit_labelled;
use crate::json::Json;
use crate::state::Ending;

/// A request that waits for the user.
pub struct Ask {
    /// The id of the call that it is about, or of the question that stands for it.
    card: String,
    options: Vec<PermissionOption>,
}

struct PermissionOption {
    id: String,
    name: String,
    allows: bool,
}

impl Session {
    pub fn read_permission_request(
        &mut self,
        params: Json<'_>,
        call_ids: &mut CallIds,
        emit: &mut Emit<'_>,
    ) -> Ask {
        let option = |option: Json<'_>| PermissionOption {
            id: option.get("optionId").text().into_owned(),
            name: option.get("name").text().into_owned(),
            allows: option.get("kind").raw_str().starts_with("allow"),
        };
        let options: Vec<_> = params.get("options").items().map(option).collect();
        let subject = params.get("subject");
        let call = params.get("toolCall").or(subject.get("toolCall")).or(subject);
        let Some(id) = call.get("toolCallId").str() else {
            let parts = [params.get("title"), params.get("description"), subject.get("command")];
            let text = parts.into_iter().filter_map(Json::non_blank).collect::<Vec<_>>().join("\n");
            let names: Vec<_> = options.iter().map(|option| option.name.clone()).collect();
            return Ask { card: self.ask_question(text, &names, call_ids, emit), options };
        };
        let card = call_ids.unique(&self.id, &id);
        if !self.calls.has(&card) {
            self.start_work(emit);
        }
        self.calls.read_update(&card, call, emit);
        emit(Event::CallAmended(&card, Amendment::Asking(true)));
        emit_labelled(Label::ApprovalRequested, params.get("description"), emit);
        Ask { card, options }
    }

    /// Returns the id of the form's card, or `None` if the call that asks it has a card for that.
    pub fn read_form(
        &mut self,
        params: Json<'_>,
        is_hosted: bool,
        call_ids: &mut CallIds,
        emit: &mut Emit<'_>,
    ) -> Option<String> {
        let call = params.get("toolCallId").str().map(|id| call_ids.unique(&self.id, &id));
        if is_hosted && call.is_some_and(|call| self.calls.has_questions(&call)) {
            return None;
        }
        let card = self.next_question_id(call_ids);
        let mut form = OpenForm::new(card.clone(), params);
        if !is_hosted {
            self.start_work(emit);
            form.show(emit);
        }
        self.questions.forms.push(form);
        Some(card)
    }

    pub fn read_form_result(
        &mut self,
        card: &str,
        result: Json<'_>,
        remark: &HostRemark,
        emit: &mut Emit<'_>,
    ) {
        let forms = &mut self.questions.forms;
        let Some(position) = forms.iter().position(|form| form.card == card) else { return };
        let mut form = forms.remove(position);
        // A hosted form is not shown until it closes, so it can still take the id that its ask names.
        if let Some(call) = &remark.call {
            form.card.clone_from(call);
        }
        // A form that comes between two turns is a turn of its own.
        let is_between_turns = !self.turn.is_open;
        self.start_work(emit);
        form.close(result, emit);
        if is_between_turns {
            self.end_turn_as_told(Json::missing(), emit);
        }
    }

    pub fn read_address_request(
        &mut self,
        params: Json<'_>,
        call_ids: &mut CallIds,
        emit: &mut Emit<'_>,
    ) -> Ask {
        let parts = [params.get("message"), params.get("url")];
        let text = parts.into_iter().filter_map(Json::non_blank).collect::<Vec<_>>().join("\n");
        Ask { card: self.ask_question(text, &[], call_ids, emit), options: Vec::new() }
    }

    /// Returns the question's id.
    fn ask_question(
        &mut self,
        text: String,
        choices: &[String],
        call_ids: &mut CallIds,
        emit: &mut Emit<'_>,
    ) -> String {
        self.start_work(emit);
        let id = self.next_question_id(call_ids);
        let question = Question { id: id.clone(), text };
        question.ask(choices, emit);
        self.questions.open.push(question);
        id
    }

    fn next_question_id(&mut self, call_ids: &mut CallIds) -> String {
        self.questions.count += 1;
        call_ids.unique(&self.id, &format!("question#{}", self.questions.count))
    }

    /// `result` is missing if the client responded with an error.
    pub fn read_answer(
        &mut self,
        ask: &Ask,
        result: Json<'_>,
        remark: &HostRemark,
        emit: &mut Emit<'_>,
    ) {
        let chosen_id = result.get("outcome").get("optionId").str();
        let chosen = ask.options.iter().find(|option| Some(&*option.id) == chosen_id.as_deref());
        if let Some(position) =
            self.questions.open.iter().position(|question| question.id == ask.card)
        {
            let question = self.questions.open.remove(position);
            if let Some(option) = chosen {
                question.answer(&option.name, emit);
            } else if result.get("action").raw_str() == "accept" {
                question.close_without_answer(emit);
            } else {
                question.cancel(emit);
            }
        } else if self.calls.has(&ask.card) {
            read_permission(&ask.card, chosen, remark, emit);
        }
    }
}

/// Nothing is `chosen` if the turn was stopped while the call waited, or if the agent has no option
/// for a rejection.
fn read_permission(
    call: &str,
    chosen: Option<&PermissionOption>,
    remark: &HostRemark,
    emit: &mut Emit<'_>,
) {
    emit(Event::CallAmended(call, Amendment::Asking(false)));
    let amendment = match chosen {
        Some(option) if option.allows => return,
        Some(_) => Amendment::Rejected,
        None if remark.rejected => Amendment::Rejected,
        None => Amendment::Ended(Ending::Cancelled),
    };
    emit(Event::CallAmended(call, amendment));
    // Not every agent reports the end of a call that was refused.
    emit(Event::CallEnded(call, Outcome { ending: Ending::Cancelled, ..Outcome::default() }));
}
