//! The Agent Client Protocol.

use serde_json::{Value, json};
use tooltrail_core::state::CallState;

use crate::protocols::{fixture, follow, is_rejected, output, unknowns};

fn request(id: u64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn response(id: u64, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

fn update(update: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": "session/update", "params": {"sessionId": "s", "update": update}})
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn prompt(id: u64, words: &str) -> Value {
    request(id, "session/prompt", json!({"sessionId": "s", "prompt": [text(words)]}))
}

fn user(words: &str) -> Value {
    update(json!({"sessionUpdate": "user_message_chunk", "content": text(words)}))
}

fn agent(words: &str) -> Value {
    update(json!({"sessionUpdate": "agent_message_chunk", "content": text(words)}))
}

fn chunk(id: &str, words: &str) -> Value {
    update(json!({"sessionUpdate": "agent_message_chunk", "messageId": id, "content": text(words)}))
}

fn state(state: &str) -> Value {
    update(json!({"sessionUpdate": "state_update", "state": state}))
}

fn load(id: u64) -> Value {
    request(id, "session/load", json!({"sessionId": "s", "cwd": "/w"}))
}

fn end(id: u64) -> Value {
    response(id, json!({"stopReason": "end_turn"}))
}

fn command(id: &str, status: &str) -> Value {
    update(
        json!({"sessionUpdate": "tool_call", "toolCallId": id, "kind": "execute", "title": "make", "status": status}),
    )
}

#[test]
fn two_sessions_keep_their_own_prompts_calls_and_endings() {
    let read = fixture("acp-v1.jsonl");
    read.check(&[
        "> What is in stock?",
        "Pears.",
        "> Build it.",
        "[Ran a command · build failed] error",
        "[Try again?] success",
        "It does not build.",
        "# Another session: docs · Drop the draft. · Stopped",
        "  > Drop the draft.",
        "  [Deleted draft.md · 1 rejected] cancelled",
        "  It stays.",
        "  # Stopped",
        "(success)",
    ]);
    assert_eq!(output(&read, "1"), "No rule.\n");
    assert!(is_rejected(&read, "docs/1"));
    let facts = &read.session.log(0).facts;
    let facts =
        [&facts.id, &facts.cwd, &facts.model, &facts.version].map(|fact| fact.as_deref().unwrap());
    assert_eq!(facts, ["shop", "/shop", "small-2", "1.2.0"]);
    assert!(unknowns(&read).is_empty());
}

#[test]
fn version_2_has_messages_states_terminals_patches_and_sub_agents() {
    let read = fixture("acp-v2.jsonl");
    read.check(&["> Fix the cart.", "[Thought]", "On it.", "[Edited cart.py, deleted old.py, ran a command, ran sub-agent Review · done · +2 −2] success success success", "  > Review it.", "  Looks right.", "# Conversation compacted | So far.", "Fixed.", "= 2 files changed +2 −2", "(success)"]);
    assert_eq!(output(&read, "c"), "2 ✓\n");
    assert_eq!(read.json()["session"]["usage"]["input"], 10);
    assert!(unknowns(&read).is_empty());
}

#[test]
fn a_session_without_messages_does_not_take_the_main_place() {
    let read = follow(&[
        response(1, json!({"sessionId": "unused"})),
        prompt(2, "Go"),
        agent("Gone."),
        end(2),
    ]);
    read.check(&["> Go", "Gone.", "(success)"]);
    assert_eq!(read.json()["session"]["id"], "s");
}

#[test]
fn a_replay_is_cut_into_turns_even_without_its_request() {
    let records =
        [user("One"), agent("First."), user("Two"), agent("Second."), response(1, json!(null))];
    let read = follow(&records).live();
    read.check(&["> One", "First.", "> Two", "Second.", "(success)"]);
}

#[test]
fn a_replay_adds_only_the_turns_that_were_not_shown() {
    let live = [prompt(1, "One"), agent("First."), end(1)];
    let replay = [
        load(1),
        user("O"),
        user("ne"),
        agent("First."),
        user("Two"),
        agent("Second."),
        response(1, json!({})),
    ];
    follow(&[&live[..], &replay, &replay].concat()).check(&[
        "> One",
        "First.",
        "> Two",
        "Second.",
        "(success)",
    ]);
}

#[test]
fn a_prompt_is_shown_once_if_its_echo_comes_before_its_response() {
    let echo =
        update(json!({"sessionUpdate": "user_message", "messageId": "u", "content": [text("Go")]}));
    let records = [
        prompt(1, "Go"),
        state("idle"),
        echo.clone(),
        response(1, json!({"messageId": "u"})),
        echo,
        state("running"),
    ];
    follow(&records).live().check(&["> Go", "(running)"]);
}

#[test]
fn a_prompt_during_work_joins_the_turn_in_version_2() {
    let records = [
        prompt(1, "Go"),
        state("running"),
        command("c", "in_progress"),
        prompt(2, "Faster"),
        chunk("m", "Yes."),
    ];
    let read = follow(&records).live();
    assert_eq!(read.json()["entries"][1]["calls"][0]["state"], "running");
}

#[test]
fn an_idle_state_says_how_the_turn_ended() {
    let idle = update(
        json!({"sessionUpdate": "state_update", "state": "idle", "stopReason": "error", "error": {"code": 1, "message": "No credit"}}),
    );
    follow(&[prompt(1, "Go"), state("running"), idle.clone(), idle]).check(&[
        "> Go",
        "# No credit",
        "(error)",
    ]);
}

#[test]
fn messages_stay_apart_and_go_on_after_a_call() {
    let records = [
        prompt(1, "Go"),
        chunk("a", "Cats "),
        chunk("b", "Dogs bark."),
        chunk("a", "purr."),
        command("c", "completed"),
        chunk("a", "Done."),
        end(1),
    ];
    follow(&records).check(&[
        "> Go",
        "Cats purr.",
        "Dogs bark.",
        "[Ran a command] success",
        "Done.",
        "(success)",
    ]);
}

#[test]
fn blocks_that_are_not_text_are_named() {
    let link = json!({"type": "resource_link", "name": "a.md", "uri": "file:///a.md"});
    let file = json!({"type": "resource", "resource": {"uri": "file:///b.md", "text": "Long"}});
    let sound = json!({"type": "audio", "mimeType": "audio/wav", "data": "AAAA"});
    let said =
        |block: &Value| update(json!({"sessionUpdate": "agent_message_chunk", "content": block}));
    let sent =
        request(1, "session/prompt", json!({"sessionId": "s", "prompt": [text("See"), file]}));
    follow(&[sent, said(&link), said(&sound), end(1)]).check(&[
        "> See\nfile:///b.md",
        "[a.md](<file:///a.md>)",
        "# Attachment: audio/wav",
        "(success)",
    ]);
}

#[test]
fn a_call_that_is_stopped_while_it_waits_is_not_rejected() {
    let ask = request(
        1,
        "session/request_permission",
        json!({"sessionId": "s", "toolCall": {"toolCallId": "c"}, "options": []}),
    );
    let read = follow(&[
        prompt(1, "Go"),
        command("c", "pending"),
        ask,
        response(1, json!({"outcome": {"outcome": "cancelled"}})),
    ]);
    assert_eq!(read.json()["entries"][1]["calls"][0]["state"], "cancelled");
    assert!(!is_rejected(&read, "c"));
}

#[test]
fn a_permission_for_no_call_is_a_question() {
    let options = json!([{"optionId": "y", "name": "Allow", "kind": "allow_once"}]);
    let ask = request(
        7,
        "session/request_permission",
        json!({"sessionId": "s", "title": "Use the network?", "options": options}),
    );
    follow(&[prompt(1, "Go"), ask]).live().check(&[
        "> Go",
        "[Use the network?] waiting",
        "(blocked)",
    ]);
}

#[test]
fn a_request_to_log_in_is_withdrawn_once_the_client_does() {
    let new = |id| request(id, "session/new", json!({"cwd": "/w"}));
    let refusal =
        json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32000, "message": "Log in"}});
    let refused = [response(0, json!({"protocolVersion": 1})), new(1), refusal];
    follow(&refused).check(&["# Log in", "(error)"]);
    let rest = [
        request(2, "authenticate", json!({})),
        response(2, json!({})),
        new(3),
        response(3, json!({"sessionId": "s"})),
        prompt(4, "Go"),
        agent("Gone."),
        end(4),
    ];
    follow(&[&refused[..], &rest].concat()).check(&["> Go", "Gone.", "(success)"]);
}

#[test]
fn a_setting_that_fails_does_not_end_the_turn() {
    let failure =
        json!({"jsonrpc": "2.0", "id": 2, "error": {"code": -32602, "message": "No such mode"}});
    let records =
        [prompt(1, "Go"), request(2, "session/set_mode", json!({"sessionId": "s"})), failure];
    follow(&records).live().check(&["> Go", "# No such mode", "(running)"]);
}

#[test]
fn an_error_before_any_session_does_not_take_the_main_place() {
    let refusal =
        json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32000, "message": "Log in"}});
    let records = [
        response(0, json!({"protocolVersion": 1})),
        refusal,
        response(2, json!({"sessionId": "s"})),
        agent("In."),
        end(3),
    ];
    follow(&records).check(&["# Log in", "In.", "(success)"]);
}

#[test]
fn a_turn_that_a_load_finds_open_was_cut_off() {
    let records = [
        prompt(1, "One"),
        agent("Fir"),
        load(1),
        user("One"),
        agent("Fir"),
        response(1, json!({})),
    ];
    follow(&records).live().check(&["> One", "Fir", "# Interrupted", "(interrupted)"]);
}

#[test]
fn a_replayed_link_is_set_apart_from_the_words_around_it() {
    let link = update(
        json!({"sessionUpdate": "user_message_chunk", "content": {"type": "resource_link", "uri": "file:///a"}}),
    );
    assert_eq!(follow(&[user("See"), link, user("now")]).outline()[0], "> See\nfile:///a\nnow");
}

#[test]
fn a_sub_agents_own_state_outlasts_the_call_that_started_it() {
    let child = |state: Value| {
        update(
            json!({"sessionUpdate": "subagent_update", "sessionId": "k", "title": "Look", "state": state}),
        )
    };
    let call = update(
        json!({"sessionUpdate": "tool_call", "toolCallId": "c", "status": "completed", "content": [{"type": "session", "sessionId": "k"}]}),
    );
    let mut said = agent("Looking.");
    said["params"]["sessionId"] = json!("k");
    let started = [prompt(1, "Go"), child(json!({"state": "running"})), call, said];
    let card_state = |records: &[Value]| follow(records).live().cards()[0].state;
    assert_eq!(card_state(&started), CallState::Running);
    let stopped = child(json!({"state": "idle", "stopReason": "cancelled"}));
    assert_eq!(card_state(&[&started[..], &[stopped]].concat()), CallState::Cancelled);
}

#[test]
fn unknown_methods_updates_and_blocks_are_counted() {
    let read = follow(&[
        prompt(1, "Go"),
        request(2, "session/fly", json!({})),
        request(3, "_own/extension", json!({})),
        update(json!({"sessionUpdate": "mood_update"})),
        update(json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "smell"}})),
    ]);
    assert_eq!(unknowns(&read), ["session/fly", "session/update/mood_update", "smell"]);
}

#[test]
fn an_export_masks_what_came_in_pieces() {
    let printed = |data| {
        update(json!({"sessionUpdate": "terminal_output_chunk", "terminalId": "t", "data": data}))
    };
    let call = update(
        json!({"sessionUpdate": "tool_call", "toolCallId": "c", "content": [{"type": "terminal", "terminalId": "t"}]}),
    );
    let mut read = follow(&[user("sec"), user("ret"), call, printed("c2Vj"), printed("cmV0")]);
    let mask = |text: &str| text.replace("secret", "***");
    read.session.feeds_mut()[0].log.rewrite_assembled(&mask, &mask);
    assert_eq!([read.outline()[0].clone(), output(&read, "c")], ["> ***", "***"]);
}

#[test]
fn an_agent_that_requires_action_is_blocked() {
    let waiting = [prompt(1, "Go"), state("running"), state("requires_action")];
    follow(&waiting).live().check(&["> Go", "(blocked)"]);
    follow(&[&waiting[..], &[state("running")]].concat()).live().check(&["> Go", "(running)"]);
}
