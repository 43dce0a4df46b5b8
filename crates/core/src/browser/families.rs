//! Reads the calls of Playwright MCP, Chrome DevTools MCP, Claude in Chrome, browser-use and
//! Anthropic's browser and computer tools.
//!
//! People choose their servers' names, so a tool is also known by its own name and arguments.
//! The families agree so far that one table of names and one of arguments serve them all.

use super::{Area, BrowserCall, Shot, Step, Verb, results};
use crate::body;
use crate::classify::tools::{Tool, mcp_parts};
use crate::json::Json;

/// Names that only a page tool has.
const DISTINCT: &[&str] = &[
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
const REFERENCES: &[&str] =
    &["target", "ref", "uid", "from_uid", "startTarget", "startRef", "index", "selector", "name"];

/// `kind` is what the tool's name and its server's say that it is.
pub fn read(full_name: &str, kind: Tool, input: Json<'_>) -> Option<BrowserCall> {
    let tool = mcp_parts(full_name).map_or(full_name, |(_, tool)| tool);
    let has_uid = || {
        let mut all = [input].into_iter().chain(input.get("elements").items());
        verb_of(tool).is_some() && all.any(|each| each.any(&["uid", "from_uid"]).is_string())
    };
    let is_page_tool = match kind {
        Tool::Browser | Tool::Computer => true,
        Tool::Other => tool.starts_with("browser_") || DISTINCT.contains(&tool) || has_uid(),
        _ => false,
    };
    let mut call = is_page_tool
        .then(|| BrowserCall { is_desktop: kind == Tool::Computer, ..BrowserCall::default() })?;
    if !tool.ends_with("_batch") {
        add(tool, input, 0, &mut call);
        call.shots.push((shot(tool, input), call.steps.len()));
        return Some(call);
    }
    for (action, each) in input.get("actions").items().enumerate() {
        // The desktop's batch has each input as the action itself.
        let (tool, input) =
            (each.get("name").str().unwrap_or("computer".into()), each.get("input").or(each));
        add(&tool, input, action, &mut call);
        if ["screenshot", "zoom"].contains(&action_of(&tool, input)) {
            call.shots.push((shot(&tool, input), call.steps.len()));
        }
    }
    Some(call)
}

/// What a tool does. For `computer` that is its `action`, which may be all of the input that has come.
fn action_of<'a>(tool: &'a str, input: Json<'a>) -> &'a str {
    let partial = || {
        input
            .tag()
            .split_once("action")?
            .1
            .split('"')
            .nth(2)
            .map(|action| action.trim_end_matches('\\'))
    };
    match tool {
        "computer" => Some(input.get("action").tag())
            .filter(|action| !action.is_empty())
            .or_else(partial)
            .unwrap_or_default(),
        _ => ["browser_", "puppeteer_", "preview_"]
            .iter()
            .find_map(|start| tool.strip_prefix(start))
            .unwrap_or(tool),
    }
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

fn add(tool: &str, input: Json<'_>, action: usize, call: &mut BrowserCall) {
    let name = action_of(tool, input);
    let opens = ["tabs", "tab_new", "start"].contains(&name) && input.get("url").is_string();
    let Some(verb) = verb_of(name).or(opens.then_some(Verb::Navigate)) else { return };
    let mut steps: Vec<Step> = input.any(&["fields", "elements"]).items().map(field).collect();
    if steps.is_empty() {
        steps.push(match verb {
            Verb::Navigate => {
                let way = name
                    .rsplit('_')
                    .next()
                    .filter(|way| ["back", "forward"].contains(way))
                    .map(str::to_owned);
                Step::navigate(
                    input
                        .get("url")
                        .filled()
                        .or(way)
                        .or(input.get("type").filled().filter(|way| way != "url")),
                )
            }
            _ => Step {
                value: value(verb, input),
                is_form: !name.starts_with("type"),
                ..aimed(verb, input)
            },
        });
    }
    call.steps.extend(steps.into_iter().map(|step| Step { action, ..step }));
}

fn field(field: Json<'_>) -> Step {
    let mut step = Step { is_form: true, ..aimed(Verb::Fill, field) };
    (step.description, step.value) =
        (field.get("name").filled().or(step.description), value(Verb::Fill, field));
    step.fit_to(field.kind());
    step
}

fn aimed(verb: Verb, input: Json<'_>) -> Step {
    let place = input.any(&["from", "target"]);
    let reference = REFERENCES
        .iter()
        .map(|key| input.get(key))
        .chain([place.get("ref")])
        .find(|each| each.exists() && !each.is_object());
    let reference = reference.map(body::plain).filter(|reference| !reference.is_empty());
    let mut pair = input.any(&["start_coordinate", "coordinate"]).items();
    let x = pair.next().unwrap_or(input.any(&["x", "coordinate_x", "startX"]).or(place.get("x")));
    let y = pair.next().unwrap_or(input.any(&["y", "coordinate_y", "startY"]).or(place.get("y")));
    Step {
        description: input
            .first_filled(&["element", "startElement"])
            .or_else(|| results::name_in_code(reference.as_deref()?)),
        area: x.number().zip(y.number()).and_then(|(x, y)| Area::point(x, y)),
        reference,
        ..Step::new(verb)
    }
}

fn value(verb: Verb, input: Json<'_>) -> Option<String> {
    let given = input.any(match verb {
        Verb::Fill | Verb::Select => &["value", "text", "values"],
        Verb::Press => &["key", "text"],
        Verb::Eval => &["function", "code", "text", "script", "expression"],
        Verb::Scroll => &["scroll_direction", "direction"],
        Verb::Upload => &["paths", "filePaths", "filePath"],
        Verb::Dialog if input.get("accept").exists() => {
            let way = if input.get("accept").is_true() { "accept" } else { "dismiss" };
            return Some(input.get("promptText").filled().unwrap_or_else(|| way.to_owned()));
        }
        Verb::Dialog => &["promptText", "action"],
        // The `text` of a click is the keys that are held.
        Verb::Click | Verb::Check | Verb::Uncheck | Verb::Hover | Verb::Navigate | Verb::Drag => {
            &[]
        }
    });
    let listed = || given.items().map(body::plain).collect::<Vec<_>>().join(", ");
    given.exists().then(|| if given.is_array() { listed() } else { body::plain(given) })
}

fn shot(tool: &str, input: Json<'_>) -> Shot {
    let (action, scale) = (action_of(tool, input), input.get("scale"));
    let is_of_element =
        action.ends_with("screenshot") && input.any(&["target", "ref", "uid", "selector"]).exists();
    if action == "zoom" || is_of_element || input.any(&["fullPage", "full_page", "full"]).is_true()
    {
        return Shot::Partial;
    }
    // Chrome DevTools gives device pixels, and takes CSS pixels.
    let is_scaled = tool == "take_screenshot"
        || input.get("max_dim").exists()
        || (scale.exists() && scale.tag() != "css" && scale.number() != Some(1));
    if is_scaled { Shot::Scaled } else { Shot::Aligned }
}
