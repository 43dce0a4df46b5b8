//! Reads a pi `toolResult` message.

use std::fmt::Write as _;

use crate::body;
use crate::classify::change::{Change, Op};
use crate::diff::{self, Counts};
use crate::event::{Amendment, CallStart, Emit, Event, Outcome};
use crate::json::Json;
use crate::state::Ending;

const CANCELLED: &[&str] = &[
    "Command aborted",
    "Operation aborted",
    "Skipped due to queued user message.",
    "Tool execution was blocked",
];

pub fn read(message: Json<'_>, emit: &mut Emit<'_>) {
    let (id, content, detail) =
        (message.get("toolCallId").text(), message.get("content"), message.get("details"));
    for call in message.get("nestedCalls").get("calls").items() {
        read_nested(call, &id, emit);
    }
    emit(Event::CallAmended(&id, Amendment::Changes(changes(detail))));
    let is_error = message.get("isError").is_true();
    let text = if is_error { body::content(content) } else { String::new() };
    let (rest, exit) = split_exit(&text);
    let ending = match detail.get("status").tag() {
        "aborted" => Ending::Cancelled,
        _ if CANCELLED.iter().any(|end| text.ends_with(end)) => Ending::Cancelled,
        _ if text.starts_with(crate::ask::REJECTED) => Ending::Cancelled,
        _ if is_error => Ending::Error,
        _ => Ending::Success,
    };
    let outcome = Outcome {
        url: None,
        ending,
        exit,
        output: content.body(|content| split_exit(&body::content(content)).0.to_owned()),
        silent: rest.is_empty(),
        detail: detail.body(body::plain),
        images: super::images(content),
        duration: message.get("durationMs").or(detail.get("durationMs")).number(),
        background: false,
    };
    emit(Event::CallEnded(&id, outcome));
}

/// A call that a script made. Its output is not saved.
fn read_nested(call: Json<'_>, script: &str, emit: &mut Emit<'_>) {
    let (id, name) = (call.get("id").text(), call.get("name").text());
    emit(Event::CallStarted(CallStart {
        parent: Some(script),
        ..CallStart::new(&id, &name, call.get("arguments"))
    }));
    let ending = match call.get("status").tag() {
        "ok" => Ending::Success,
        "error" => Ending::Error,
        _ => Ending::Interrupted,
    };
    let (error, duration) = (call.get("error"), call.get("durationMs").number());
    let exit = split_exit(&error.text()).1;
    emit(Event::CallEnded(
        &id,
        Outcome { ending, exit, output: error.body(body::plain), duration, ..Outcome::default() },
    ));
}

fn split_exit(text: &str) -> (&str, Option<i32>) {
    let split = text.rsplit_once("Command exited with code ");
    let (rest, exit) = split
        .and_then(|(rest, code)| Some((rest, Some(code.parse().ok()?))))
        .unwrap_or((text, None));
    (Some(rest.trim_end()).filter(|rest| *rest != "(no output)").unwrap_or_default(), exit)
}

fn changes(detail: Json<'_>) -> Vec<Change> {
    if detail.get("patch").is_string() {
        return vec![Change::reported_diff(None, detail.get("patch"))];
    }
    if let Some(numbered) = detail.get("diff").str() {
        let counts = numbered.lines().map(Counts::of_line).sum();
        return vec![Change::reported(
            None,
            Op::Edit,
            Some(counts),
            detail.get("diff").body(from_numbered),
        )];
    }
    let of_cell = |edit: Json<'_>| {
        let counts = Counts::between(&edit.get("oldStr").text(), &edit.get("newStr").text());
        let diff = edit.body(|edit| {
            diff::unified(
                &edit.get("oldStr").text(),
                &edit.get("newStr").text(),
                edit.get("startLine").number(),
            )
        });
        Change::reported(edit.get("path").filled(), Op::Edit, Some(counts), diff)
    };
    detail.get("diffs").items().map(of_cell).collect()
}

/// Turns lines such as `+ 12 text` into unified text. Only an addition is numbered by the new file.
fn from_numbered(numbered: Json<'_>) -> String {
    let (mut diff, mut shift, mut in_hunk) = (String::new(), 0_i64, false);
    for line in numbered.text().lines() {
        let (sign, rest) = line.split_at_checked(1).unwrap_or_default();
        let (number, text) = rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), ""));
        let Ok(number) = number.parse::<u32>().map(i64::from) else {
            in_hunk = false;
            continue;
        };
        if !std::mem::replace(&mut in_hunk, true) {
            let old = if sign == "+" { number - shift } else { number };
            _ = writeln!(diff, "@@ -{old} +{} @@", old + shift);
        }
        shift += i64::from(sign == "+") - i64::from(sign == "-");
        _ = writeln!(diff, "{sign}{text}");
    }
    diff
}
