//! Our hooks in Claude Code's settings.

use serde_json::{Value, json};
use tooltrail_core::ask::FOLLOW_UP;
use tooltrail_core::classify::shell;

use super::hook::TIMEOUT;
use super::json_edit::{self, Step};

const EVENTS: [&str; 2] = ["PermissionRequest", "Stop"];
/// How our command starts and ends. Between them is the program's path, which may have changed.
const MARKS: (&str, &str) =
    ("tooltrail=", r#"; test -x "$tooltrail" || exit 0; exec "$tooltrail" hook claude"#);

fn hook(event: &str, program: &str) -> Value {
    let command = format!("{}{}{}", MARKS.0, shell::quoted(program), MARKS.1);
    let mut hook = json!({"type": "command", "command": command, "timeout": TIMEOUT.as_secs()});
    if event == "Stop" {
        hook["asyncRewake"] = true.into();
        hook["rewakeMessage"] = FOLLOW_UP.into();
        hook["rewakeSummary"] = "Follow-up from the user".into();
    }
    hook
}

/// Each of our hooks for an event: its group, its place in that, and itself.
fn ours<'s>(settings: &'s Value, event: &str) -> Vec<(usize, usize, &'s Value)> {
    let items = |list: &'s Value| list.as_array().into_iter().flatten().enumerate();
    let all = items(&settings["hooks"][event]).flat_map(|(group, each)| {
        items(&each["hooks"]).map(move |(index, hook)| (group, index, hook))
    });
    let is_ours = |command: &str| command.starts_with(MARKS.0) && command.ends_with(MARKS.1);
    all.filter(|(.., hook)| hook["command"].as_str().is_some_and(is_ours)).collect()
}

/// The settings with our hooks for `program`, or with none of ours. An error is a line and its mistake.
pub fn edited(text: &str, program: Option<&str>) -> Result<String, (usize, String)> {
    let parse = |text: &str| {
        serde_json::from_str::<Value>(text)
            .map_err(|error| (error.line(), format!("this is not JSON: {error}")))
    };
    let misshapen = || (1, "`hooks` does not have the shape that Claude Code expects".to_owned());
    let mut text = text.to_owned();
    for event in EVENTS {
        let (settings, wanted) = (parse(&text)?, program.map(|program| hook(event, program)));
        let found = ours(&settings, event);
        if found.iter().map(|(.., hook)| *hook).eq(&wanted) {
            continue;
        }
        for &(group, index, _) in found.iter().rev() {
            let mut path = vec![Step::Key("hooks"), Step::Key(event), Step::Index(group)];
            // A group that is left with only its matcher would be a mistake.
            if parse(&text)?["hooks"][event][group]["hooks"].get(1).is_some() {
                path.extend([Step::Key("hooks"), Step::Index(index)]);
            }
            text = json_edit::remove(&text, &path).ok_or_else(misshapen)?;
        }
        let Some(group) = wanted.map(|hook| json!({"hooks": [hook]})) else { continue };
        let settings = parse(&text)?;
        text = match settings
            .as_object()
            .ok_or_else(misshapen)?
            .get("hooks")
            .map(|hooks| (hooks, hooks.get(event)))
        {
            None => json_edit::add(&text, &[], Some("hooks"), &json!({event: [group]})),
            Some((Value::Object(_), None)) => {
                json_edit::add(&text, &[Step::Key("hooks")], Some(event), &json!([group]))
            }
            Some((_, Some(Value::Array(_)))) => {
                json_edit::add(&text, &[Step::Key("hooks"), Step::Key(event)], None, &group)
            }
            Some(_) => None,
        }
        .ok_or_else(misshapen)?;
    }
    Ok(text)
}
