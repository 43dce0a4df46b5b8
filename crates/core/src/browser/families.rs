//! Reads the calls of Playwright MCP, Chrome DevTools MCP, Claude in Chrome, browser-use and
//! Anthropic's browser and computer tools.
//!
//! People choose their servers' names, so a tool is also known by its own name and arguments.
//! The families agree so far that one table of names and one of arguments serve them all.

use super::{Area, BrowserCall, BrowserStep, ScreenshotKind, Verb, results};
use crate::body;
use crate::classify::tools::{Tool, mcp_parts};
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
/// The keys under which an input names its element.
const REFERENCE_KEYS: &[&str] =
    &["target", "ref", "uid", "from_uid", "startTarget", "startRef", "index", "selector", "name"];

/// Reads a call, if it is of a browser tool. `kind` is what the tool's name and its server's suggest.
pub fn read(full_name: &str, kind: Tool, input: Json<'_>) -> Option<BrowserCall> {
    let tool = mcp_parts(full_name).map_or(full_name, |(_, tool)| tool);
    let is_browser_tool = match kind {
        Tool::Browser | Tool::Computer => true,
        Tool::Other => looks_like_browser_tool(tool, input),
        _ => false,
    };
    if !is_browser_tool {
        return None;
    }
    let mut call = BrowserCall { is_desktop: kind == Tool::Computer, ..BrowserCall::default() };
    if tool.ends_with("_batch") {
        read_batch(input.get("actions"), &mut call);
    } else {
        call.steps = steps(tool, input);
        call.screenshots.push((screenshot_kind(tool, input), call.steps.len()));
    }
    Some(call)
}

fn looks_like_browser_tool(tool: &str, input: Json<'_>) -> bool {
    if tool.starts_with("browser_") || BROWSER_ONLY_TOOLS.contains(&tool) {
        return true;
    }
    // Chrome DevTools has general names such as `click`, but only it calls an element a `uid`.
    let has_uid = |object: Json<'_>| object.first_of(&["uid", "from_uid"]).is_string();
    verb_of(tool).is_some() && (has_uid(input) || input.get("elements").items().any(has_uid))
}

fn read_batch(actions: Json<'_>, call: &mut BrowserCall) {
    for (index, action) in actions.items().enumerate() {
        // In the desktop's batch an action has no name, and is itself the input of `computer`.
        let tool = action.get("name").str().unwrap_or("computer".into());
        let input = action.get("input").or(action);
        for step in steps(&tool, input) {
            call.steps.push(BrowserStep { action: index, ..step });
        }
        if matches!(action_name(&tool, input), "screenshot" | "zoom") {
            call.screenshots.push((screenshot_kind(&tool, input), call.steps.len()));
        }
    }
}

/// What a call does: its tool's name without the family's prefix or, for `computer`, its `action`.
fn action_name<'a>(tool: &'a str, input: Json<'a>) -> &'a str {
    if tool != "computer" {
        let prefixes = ["browser_", "puppeteer_", "preview_"];
        return prefixes.iter().find_map(|prefix| tool.strip_prefix(prefix)).unwrap_or(tool);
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
        | "go_back" => Verb::Navigate,
        "click" | "click_at" | "mouse_click_xy" | "left_click" | "right_click" | "middle_click"
        | "double_click" | "triple_click" => Verb::Click,
        "type" | "type_text" | "fill" | "fill_form" | "form_input" => Verb::Fill,
        "select" | "select_option" => Verb::Select,
        "press" | "press_key" | "key" | "hold_key" => Verb::Press,
        "hover" | "mouse_move" | "mouse_move_xy" => Verb::Hover,
        "scroll" | "scroll_to" | "mouse_wheel" => Verb::Scroll,
        "drag" | "drop" | "mouse_drag_xy" | "left_click_drag" | "mouse_down"
        | "left_mouse_down" => Verb::Drag,
        "upload" | "file_upload" | "upload_file" | "upload_image" => Verb::Upload,
        "dialog" | "handle_dialog" => Verb::Dialog,
        "check" => Verb::Check,
        "uncheck" => Verb::Uncheck,
        "evaluate" | "evaluate_script" | "run_code" | "run_code_unsafe" | "javascript_tool"
        | "javascript_exec" | "exec" | "eval" => Verb::Eval,
        _ => return None,
    })
}

/// The steps of one action. A form has one for each field, and a read has none.
fn steps(tool: &str, input: Json<'_>) -> Vec<BrowserStep> {
    let action = action_name(tool, input);
    let opens_tab = matches!(action, "tabs" | "tab_new" | "start") && input.get("url").is_string();
    let verb = match verb_of(action) {
        Some(verb) => verb,
        None if opens_tab => Verb::Navigate,
        None => return Vec::new(),
    };
    let fields = input.first_of(&["fields", "elements"]);
    if fields.has_items() {
        return fields.items().map(form_field_step).collect();
    }
    if verb == Verb::Navigate {
        return vec![BrowserStep::navigate(destination(action, input))];
    }
    let sets_any_field = !action.starts_with("type");
    vec![BrowserStep { value: value(verb, input), sets_any_field, ..step_on_element(verb, input) }]
}

/// An address, or a direction such as `back`.
fn destination(action: &str, input: Json<'_>) -> Option<String> {
    if let Some(url) = input.get("url").non_blank() {
        return Some(url);
    }
    match action.rsplit('_').next() {
        Some(direction @ ("back" | "forward")) => Some(direction.to_owned()),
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

/// A step with all that `input` says about its element, and no value.
fn step_on_element(verb: Verb, input: Json<'_>) -> BrowserStep {
    // Anthropic's toolsets describe the element in an object.
    let target = input.first_of(&["from", "target"]);
    let mut candidates = REFERENCE_KEYS.iter().map(|key| input.get(key)).chain([target.get("ref")]);
    let reference = candidates.find(|value| value.exists() && !value.is_object());
    let reference = reference.map(body::plain).filter(|reference| !reference.is_empty());
    let description = input
        .first_non_blank(&["element", "startElement"])
        .or_else(|| results::name_in_code(reference.as_deref()?));
    BrowserStep { description, reference, area: point(input, target), ..BrowserStep::new(verb) }
}

fn point(input: Json<'_>, target: Json<'_>) -> Option<Area> {
    let mut pair = input.first_of(&["start_coordinate", "coordinate"]).items();
    let x =
        pair.next().unwrap_or(input.first_of(&["x", "coordinate_x", "startX"]).or(target.get("x")));
    let y =
        pair.next().unwrap_or(input.first_of(&["y", "coordinate_y", "startY"]).or(target.get("y")));
    Area::point(x.number()?, y.number()?)
}

/// What a step types, selects, presses or runs.
fn value(verb: Verb, input: Json<'_>) -> Option<String> {
    let keys: &[&str] = match verb {
        Verb::Fill | Verb::Select => &["value", "text", "values"],
        Verb::Press => &["key", "text"],
        Verb::Eval => &["function", "code", "text", "script", "expression"],
        Verb::Scroll => &["scroll_direction", "direction"],
        Verb::Upload => &["paths", "filePaths", "filePath"],
        Verb::Dialog if input.get("accept").exists() => {
            let answer = if input.get("accept").is_true() { "accept" } else { "dismiss" };
            return Some(input.get("promptText").non_blank().unwrap_or_else(|| answer.to_owned()));
        }
        Verb::Dialog => &["promptText", "action"],
        // The `text` of a click is the keys that are held.
        Verb::Click | Verb::Check | Verb::Uncheck | Verb::Hover | Verb::Navigate | Verb::Drag => {
            &[]
        }
    };
    let given = input.first_of(keys);
    if given.is_array() {
        Some(given.items().map(body::plain).collect::<Vec<_>>().join(", "))
    } else if given.exists() {
        Some(body::plain(given))
    } else {
        None
    }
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
