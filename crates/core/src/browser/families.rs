//! Reads the calls of Playwright MCP, Chrome DevTools MCP, Claude in Chrome, browser-use,
//! agent-browser's MCP server, Anthropic's browser and computer tools, and a host's own tools.
//!
//! People choose their servers' names, so a tool is also known by its own name and arguments.
//! The families agree so far that one table of names and one of arguments serve them all.

use super::inputs::{drag_step, step_on_element, value, wait_step};
use super::verb::HOST_VERBS;
use super::{BrowserCall, BrowserStep, ScreenshotKind, Verb, commands};
use crate::body;
use crate::classify::tools::{Tool, is_browser_server, mcp_parts};
use crate::json::Json;

/// Names that no tool but a browser's has.
const BROWSER_ONLY_TOOLS: &[&str] = &[
    "navigate_page",
    "new_page",
    "list_pages",
    "select_page",
    "close_page",
    "evaluate_script",
    "take_snapshot",
    "handle_dialog",
    "list_console_messages",
    "list_network_requests",
    "javascript_tool",
    "form_input",
    "tabs_context_mcp",
];
const TOOL_PREFIXES: &[&str] = &["agent_browser_", "browser_", "puppeteer_", "preview_"];

/// Reads a call, if it is of a browser tool. `kind` is what the tool's name and its server's suggest.
pub fn read(full_name: &str, kind: Tool, input: Json<'_>) -> Option<BrowserCall> {
    // Some agents call every MCP tool through one of their own, which is given the tool's name.
    let arguments = input.first_of(&["arguments", "args"]);
    if kind == Tool::Other
        && arguments.exists()
        && let Some(inner_name) = input.get("tool").non_blank()
    {
        return arguments.unwrapped(|arguments| read_tool(&inner_name, kind, arguments));
    }
    read_tool(full_name, kind, input)
}

fn read_tool(full_name: &str, kind: Tool, input: Json<'_>) -> Option<BrowserCall> {
    // A title that stands for a name may go on, as in `browser_type (playwright MCP Server)`.
    let full_name = full_name.split_once(" (").map_or(full_name, |(name, _)| name);
    let tool = mcp_parts(full_name).map_or(full_name, |(_, tool)| tool);
    let tool = without_server_name(tool, input);
    let is_browser_tool = match kind {
        Tool::Browser | Tool::Computer => true,
        Tool::Other => looks_like_browser_tool(tool, input),
        _ => false,
    };
    if !is_browser_tool {
        return None;
    }
    let mut call = BrowserCall { is_desktop: kind == Tool::Computer, ..BrowserCall::default() };
    if let Some(invocations) = agent_browser_arguments(tool, input) {
        commands::read_agent_browser_arguments(invocations, &mut call);
    } else if tool.ends_with("_batch") {
        read_batch(input.get("actions"), &mut call);
    } else {
        for step in steps(tool, input) {
            call.add(0, step);
        }
        call.screenshots.push((screenshot_kind(tool, input), call.steps.len()));
    }
    Some(call)
}

/// Some agents join a server's name to its tool's with no clear separator, as in `pw_browser_type`.
fn without_server_name<'a>(name: &'a str, input: Json<'_>) -> &'a str {
    if looks_like_browser_tool(name, input) {
        return name;
    }
    for (at, _) in name.match_indices(['_', '-', '.']) {
        let (server, tool) = (&name[..at], &name[at + 1..]);
        if !looks_like_browser_tool(tool, input) {
            continue;
        }
        // A name such as `create_new_page` or `open_browser_tab` only happens to end like a browser tool's.
        let acts_on_page = !BROWSER_ONLY_TOOLS.contains(&tool) && !steps(tool, input).is_empty();
        if acts_on_page || tool == "browser_snapshot" || is_browser_server(server) {
            return tool;
        }
    }
    name
}

fn looks_like_browser_tool(tool: &str, input: Json<'_>) -> bool {
    if tool.starts_with("browser_")
        || tool.starts_with("agent_browser_")
        || BROWSER_ONLY_TOOLS.contains(&tool)
    {
        return true;
    }
    // Chrome DevTools has general names such as `click`, but only it calls an element a `uid`.
    let has_uid = |object: Json<'_>| object.first_of(&["uid", "from_uid"]).is_string();
    let is_action = verb_of(tool).is_some_and(|verb| !verb.is_wait());
    is_action && (has_uid(input) || input.get("elements").items().any(has_uid))
}

/// For the tools of agent-browser that mirror its command line, the arguments of each run.
fn agent_browser_arguments(tool: &str, input: Json<'_>) -> Option<Vec<Vec<String>>> {
    match tool {
        "agent_browser_batch" => {
            let words = |command: Json<'_>| command.items().map(body::plain).collect();
            Some(input.get("commands").items().map(words).collect())
        }
        "agent_browser_find" => {
            let mut words = vec!["find".to_owned()];
            for key in ["locator", "index", "value", "action", "text"] {
                if input.get(key).exists() {
                    words.push(body::plain(input.get(key)));
                }
            }
            if let Some(name) = input.get("name").non_blank() {
                words.extend(["--name".to_owned(), name]);
            }
            Some(vec![words])
        }
        _ => None,
    }
}

fn read_batch(actions: Json<'_>, call: &mut BrowserCall) {
    for (index, action) in actions.items().enumerate() {
        // In the desktop's batch an action has no name, and is itself the input of `computer`.
        let tool = action.get("name").str().unwrap_or("computer".into());
        let input = action.get("input").or(action);
        for step in steps(&tool, input) {
            call.add(index, step);
        }
        if matches!(action_name(&tool, input), "screenshot" | "zoom") {
            call.screenshots.push((screenshot_kind(&tool, input), call.steps.len()));
        }
    }
}

/// What a call does: its tool's name without the family's prefix or, for `computer`, its `action`.
fn action_name<'a>(tool: &'a str, input: Json<'a>) -> &'a str {
    if tool != "computer" {
        return TOOL_PREFIXES.iter().find_map(|prefix| tool.strip_prefix(prefix)).unwrap_or(tool);
    }
    match input.get("action").raw_str() {
        "" => action_in_partial_input(input.raw_str()).unwrap_or_default(),
        action => action,
    }
}

/// The action in an input that was cut short, and so is a string such as `{\"action\": \"type\", \"te`.
fn action_in_partial_input(escaped: &str) -> Option<&str> {
    let (_, after_key) = escaped.split_once("action")?;
    // The first quote closes the key, and the second opens its value.
    let value = after_key.split('"').nth(2)?;
    Some(value.trim_end_matches('\\'))
}

fn verb_of(action: &str) -> Option<Verb> {
    Some(match action {
        "navigate" | "navigate_page" | "new_page" | "navigate_back" | "navigate_forward"
        | "go_back" | "back" | "forward" | "reload" => Verb::Navigate,
        "click" | "click_at" | "mouse_click_xy" | "left_click" | "tap" => Verb::Click,
        "double_click" | "dblclick" => Verb::DoubleClick,
        "triple_click" => Verb::TripleClick,
        "right_click" => Verb::RightClick,
        "middle_click" => Verb::MiddleClick,
        "mouse_down" | "left_mouse_down" => Verb::MouseDown,
        "mouse_up" | "left_mouse_up" => Verb::MouseUp,
        "type"
        | "type_text"
        | "fill"
        | "fill_form"
        | "form_input"
        | "press_sequentially"
        | "keyboard_type"
        | "keyboard_insert_text" => Verb::Fill,
        "select" | "select_option" => Verb::Select,
        "press" | "press_key" | "key" | "hold_key" | "keydown" => Verb::Press,
        "hover" | "mouse_move" | "mouse_move_xy" => Verb::Hover,
        "scroll" | "scroll_to" | "scroll_into_view" | "mouse_wheel" => Verb::Scroll,
        "drag" | "mouse_drag_xy" | "left_click_drag" => Verb::Drag,
        "drop" => Verb::Drop,
        "upload" | "file_upload" | "upload_file" | "upload_image" => Verb::Upload,
        "dialog" | "handle_dialog" | "dialog_accept" | "dialog_dismiss" => Verb::Dialog,
        "check" => Verb::Check,
        "uncheck" => Verb::Uncheck,
        "evaluate" | "evaluate_script" | "run_code" | "run_code_unsafe" | "javascript_tool"
        | "javascript_exec" | "exec" | "eval" => Verb::Eval,
        _ if action == "wait" || action.starts_with("wait_") => Verb::Wait,
        _ => return None,
    })
}

/// The steps of one action. A form has one for each field, and a read has none.
fn steps(tool: &str, input: Json<'_>) -> Vec<BrowserStep> {
    let action = action_name(tool, input);
    let opens_tab =
        matches!(action, "open" | "tabs" | "tab_new" | "start") && input.get("url").is_string();
    let host_verb = || HOST_VERBS.iter().copied().find(|verb| verb.key() == action);
    let verb = match verb_of(action).or_else(host_verb) {
        Some(verb) => verb,
        None if opens_tab => Verb::Navigate,
        None => return Vec::new(),
    };
    let fields = input.first_of(&["fields", "elements"]);
    if fields.has_items() {
        return fields.items().map(form_field_step).collect();
    }
    let step = match verb {
        Verb::Fill => return fill_steps(action, input),
        Verb::Navigate => BrowserStep::navigate(destination(action, input)),
        Verb::Click | Verb::DoubleClick => step_on_element(click_verb(verb, input), input),
        Verb::Drag => drag_step(input),
        Verb::Wait => wait_step(input),
        _ => {
            let answer = action.strip_prefix("dialog_").map(str::to_owned);
            BrowserStep { value: answer.or(value(verb, input)), ..step_on_element(verb, input) }
        }
    };
    vec![step]
}

/// The kind of click that the input's options make of `named`, which is what the tool is called.
fn click_verb(named: Verb, input: Json<'_>) -> Verb {
    let is_double =
        named == Verb::DoubleClick || input.first_of(&["doubleClick", "dblClick"]).is_true();
    let count = if is_double { 2 } else { input.get("clickCount").number().unwrap_or(1) };
    Verb::click(input.get("button").raw_str(), count)
}

/// A fill that ends with Enter submits. Any other key that it ends with is a step of its own.
fn fill_steps(action: &str, input: Json<'_>) -> Vec<BrowserStep> {
    let last_key = input.get("submitKey").non_blank();
    let submits = input.get("submit").is_true() || last_key.as_deref() == Some("Enter");
    let verb = if submits { Verb::Submit } else { Verb::Fill };
    let mut steps = vec![BrowserStep {
        value: value(verb, input),
        sets_any_field: !action.starts_with("type"),
        ..step_on_element(verb, input)
    }];
    if !submits && last_key.is_some() {
        steps.push(BrowserStep { value: last_key, ..BrowserStep::new(Verb::Press) });
    }
    steps
}

/// An address, or a direction such as `back`.
fn destination(action: &str, input: Json<'_>) -> Option<String> {
    if let Some(url) = input.get("url").non_blank() {
        return Some(url);
    }
    match action.rsplit('_').next() {
        Some(direction @ ("back" | "forward" | "reload")) => Some(direction.to_owned()),
        _ => input.get("type").non_blank().filter(|direction| direction != "url"),
    }
}

fn form_field_step(field: Json<'_>) -> BrowserStep {
    let mut step = step_on_element(Verb::Fill, field);
    step.sets_any_field = true;
    step.value = value(Verb::Fill, field);
    if let Some(name) = field.get("name").non_blank() {
        step.description = Some(name);
    }
    step.fit_verb_to(field.kind());
    step
}

/// What an image in the result of this action would show.
fn screenshot_kind(tool: &str, input: Json<'_>) -> ScreenshotKind {
    let action = action_name(tool, input);
    let is_of_element = action.ends_with("screenshot")
        && input.first_of(&["target", "ref", "uid", "selector"]).exists();
    let is_of_whole_page = input.first_of(&["fullPage", "full_page", "full"]).is_true();
    if action == "zoom" || is_of_element || is_of_whole_page {
        return ScreenshotKind::Partial;
    }
    let scale = input.get("scale");
    // Chrome DevTools gives device pixels, and takes CSS pixels.
    let is_scaled = tool == "take_screenshot"
        || input.get("max_dim").exists()
        || (scale.exists() && scale.raw_str() != "css" && scale.number() != Some(1));
    if is_scaled { ScreenshotKind::Scaled } else { ScreenshotKind::Aligned }
}
