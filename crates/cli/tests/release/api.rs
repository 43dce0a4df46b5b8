//! The server's routes. `hooks.rs` has those that reach an agent.

use serde_json::{Value, json};

use crate::harness::{Home, append, each, record};
use crate::hooks::{serve_open_call, start_claude_hook};
use crate::samples::{TRANSCRIPT, home_for_searching, rich_home, write_short_session};
use crate::server::Server;
use crate::shapes::Shapes;
use crate::support::{assert_includes, has_chinese, items, objects_with, read};

const SHAPES: &str = "release/api.json";

/// Each route under `/api/sessions/ID`, with its method and a body that it takes.
const SESSION_ROUTES: [(&str, &str, &str); 9] = [
    ("GET", "events", ""),
    ("POST", "parts", "[]"),
    ("GET", "find", ""),
    ("GET", "locate", ""),
    ("GET", "mark", ""),
    ("POST", "mark", "null"),
    ("GET", "export", ""),
    ("POST", "answer", r#"{"ask": "a", "answer": {"kind": "approve", "option": null}}"#),
    ("POST", "tell", "null"),
];

fn serve_short_session() -> (Home, Server) {
    let home = Home::new();
    write_short_session(&home);
    let server = Server::serve(&home);
    (home, server)
}

fn sidebar_items(event: &Value) -> Value {
    json!(objects_with(event, "within"))
}

#[test]
fn every_key_kind_and_value_is_still_sent_with_its_type() {
    let home = rich_home();
    let server = Server::serve(&home);
    let mut shapes = Shapes::load(SHAPES);

    let list = server.get("/api/sessions").json();
    shapes.check("Sessions", &list);
    let mut ids = each(&list["sessions"], "id");
    ids.push(json!("gallery"));
    for id in &ids {
        let id = id.as_str().unwrap();
        let outline = server.outline(id);
        shapes.check("Update", &outline);
        shapes.check("Loaded[]", &server.load_parts(id, &outline));
    }
    shapes.check("Loaded[]", &server.post("/api/sessions/rich/parts", &json!(["unknown"])).json());
    shapes.check("Found", &server.get("/api/sessions/rich/find?q=pears").json());
    shapes.check("Results", &server.get("/api/search?text=e&limit=1000").json());
    shapes.check("Offer", &server.get("/api/hooks").json());
    let mut activity = server.events("/api/activity");
    shapes.check("Latest[]", &activity.until(|event| !objects_with(event, "rev").is_empty()));

    // Git is asked in the background, so its counts come in a later event.
    let mut sidebar = server.events("/api/sidebar");
    shapes.check("Glance", &sidebar.until(|event| !objects_with(event, "added").is_empty()));
    for title_as in ["title", "directory", "branch"] {
        let view = json!({"view_as": "sessions", "workspace_item": "focused", "density": "expanded", "title_as": title_as, "metadata": "title", "show_changes": true, "show_pull_request": true});
        server.post("/api/sidebar", &json!({"kind": "view", "view": view})).assert_ok();
        let event = server.sidebar("");
        assert_includes(&event["sidebar"]["view"], &view);
        shapes.check("Glance", &event);
    }
    home.write(".local/share/tooltrail/sidebar.json", "damaged");
    shapes.check("Glance", &sidebar.until(|event| !event["trouble"].is_null()));

    check_asks(&mut shapes);

    // Indexing may be over before a client connects, and no sample has a cell with a sub-agent.
    shapes.assert_all_seen_except(&["Glance.indexing", "Body.cell.steps"]);
}

/// Checks a session while a call waits and after its approval, in a group and in a page session.
fn check_asks(shapes: &mut Shapes) {
    for (tool, input) in [
        ("Bash", json!({"command": "git push"})),
        ("mcp__playwright__browser_navigate", json!({"url": "http://localhost:3000"})),
    ] {
        let (home, server) = serve_open_call(tool, &input);
        let request = json!({"tool_name": tool, "tool_input": input});
        let mut hook = start_claude_hook(&home, "PermissionRequest", request);
        let ask = server.wait_for_controls("s")["ask"].take();
        shapes.check("Loaded[]", &server.load_parts("s", &server.outline("s")));

        let approval = json!({"ask": ask, "answer": {"kind": "approve", "option": null}});
        server.post("/api/sessions/s/answer", &approval).assert_ok();
        hook.wait();
        let mut events = server.events("/api/sessions/s/events");
        loop {
            let parts = server.load_parts("s", &events.next());
            shapes.check("Loaded[]", &parts);
            if objects_with(&parts, "ask").is_empty() {
                break;
            }
        }
    }
}

#[test]
fn the_page_and_its_files_need_no_token() {
    let (_home, server) = serve_short_session();
    for (path, content_type) in [
        ("/", "text/html"),
        ("/gallery", "text/html"),
        ("/page.js", "text/javascript"),
        ("/page.css", "text/css"),
    ] {
        let reply = server.request("GET", path, &[], "");
        assert_eq!((reply.status, &*reply.content_type), (200, content_type), "{path}");
        assert!(!reply.body.is_empty());
    }
}

#[test]
fn every_api_route_needs_the_token_and_refuses_other_sites() {
    let (_home, server) = serve_short_session();
    let mut routes = Vec::new();
    for name in ["sidebar", "sessions", "search", "activity", "hooks"] {
        routes.push(("GET", format!("/api/{name}")));
    }
    for name in ["sidebar", "hooks"] {
        routes.push(("POST", format!("/api/{name}")));
    }
    for (method, name, _) in SESSION_ROUTES {
        routes.push((method, format!("/api/sessions/s/{name}")));
    }
    let bearer = server.bearer();
    let from_elsewhere = [("Authorization", &*bearer), ("Origin", "http://other.example")];
    for (method, path) in routes {
        assert_eq!(server.request(method, &path, &[], "").status, 401, "{method} {path}");
        assert_eq!(server.request(method, &path, &from_elsewhere, "").status, 403, "{path}");
    }
}

#[test]
fn an_unknown_session_is_not_found() {
    let (_home, server) = serve_short_session();
    let bearer = server.bearer();
    let headers = [("Authorization", &*bearer), ("Content-Type", "application/json")];
    for (method, name, body) in SESSION_ROUTES {
        let reply = server.request(method, &format!("/api/sessions/nobody/{name}"), &headers, body);
        assert_eq!(reply.status, 404, "{method} {name}");
    }
}

#[test]
fn a_malformed_request_gets_the_status_that_says_why() {
    let (_home, server) = serve_short_session();
    assert_eq!(server.get("/api/no-such-route").status, 404);
    assert_eq!(server.get("/api/sessions/s/answer").status, 405);
    assert_eq!(server.get("/api/sessions?limit=many").status, 400);
    assert_eq!(server.get("/api/sessions/s/export?format=no-such-format").status, 400);
    assert_eq!(server.get("/api/search?text=(&regex=true").status, 422);
    assert_eq!(server.get("/api/search?text=a&since=no-such-time").status, 422);
    assert_eq!(server.post("/api/sidebar", &json!({"kind": "no-such-kind"})).status, 422);
    let bearer = server.bearer();
    for (content_type, body, status) in [("application/json", "[", 400), ("text/plain", "[]", 415)]
    {
        let headers = [("Authorization", &*bearer), ("Content-Type", content_type)];
        assert_eq!(server.request("POST", "/api/sessions/s/parts", &headers, body).status, status);
    }
}

#[test]
fn a_stream_starts_with_the_whole_outline_and_then_replaces_its_end() {
    let (home, server) = serve_short_session();
    let mut shapes = Shapes::load(SHAPES);
    let mut events = server.events("/api/sessions/s/events");
    let first = events.next();
    let header = json!({"title": "Build it", "cwd": "/shop", "model": "m"});
    assert_includes(&first, &json!({"first_row": 0, "first_turn": 0, "header": header}));
    assert_includes(&first["turns"], &json!([{"row": 0, "prompt": "Build it"}]));

    append(&home.path().join(TRANSCRIPT), record("user", json!("Again")));
    let mut keys = each(&first["rows"], "key");
    while keys.len() < 4 {
        let update = events.next();
        shapes.check("Update", &update);
        keys.truncate(update["first_row"].as_u64().unwrap() as usize);
        keys.extend(each(&update["rows"], "key"));
    }
    let parts = server.post("/api/sessions/s/parts", &json!(keys)).json();
    assert_eq!(each(&parts, "key"), keys);
    let expected = json!([
        {"kind": "prompt", "text": "Build it"},
        {"kind": "group"},
        {"kind": "reply", "text": "It builds."},
        {"kind": "prompt", "text": "Again"},
    ]);
    assert_includes(&json!(each(&parts, "part")), &expected);
}

#[test]
fn find_and_locate_give_the_keys_from_a_row_down() {
    let (_home, server) = serve_short_session();
    let rows = each(&server.outline("s")["rows"], "key");
    let found = server.get("/api/sessions/s/find?q=COMPILED").json();
    assert_eq!((items(&found["places"]).len(), &found["more"]), (1, &json!(false)));
    assert_eq!(found["places"][0][0], rows[1]);

    let keys = server.get("/api/sessions/s/locate?q=make").json();
    let parts = server.post("/api/sessions/s/parts", &keys).json();
    assert_includes(&parts, &json!([{"key": rows[1]}, {"part": {"kind": "card", "call": "make"}}]));
    assert_eq!(server.get("/api/sessions/s/locate?q=nothing").json(), Value::Null);

    let results = server.get("/api/search?text=builds").json();
    let at = results["sessions"][0]["hits"][0]["at"].as_str().unwrap();
    assert_eq!(server.get(&format!("/api/sessions/s/locate?at={at}")).json(), json!([rows[2]]));
}

#[test]
fn a_mark_remembers_the_first_row_that_was_not_seen() {
    let (_home, server) = serve_short_session();
    let rows = each(&server.outline("s")["rows"], "key");
    assert_eq!(server.get("/api/sessions/s/mark").json(), Value::Null);
    server.post("/api/sessions/s/mark", &rows[2]).assert_ok();
    assert_eq!(server.get("/api/sessions/s/mark").json(), rows[2]);
    server.post("/api/sessions/s/mark", &Value::Null).assert_ok();
    assert_eq!(server.get("/api/sessions/s/mark").json(), Value::Null);
}

#[test]
fn an_export_is_a_line_of_report_and_then_the_file() {
    let home = Home::new();
    home.write(TRANSCRIPT, record("user", json!("Use DB_PASSWORD=hunter2hunter2")));
    let server = Server::serve(&home);
    for (query, is_html, is_masked) in [
        ("", true, true),
        ("format=html&mask=false", true, false),
        ("format=md&mask=true", false, true),
        ("format=md&mask=false", false, false),
    ] {
        let reply = server.get(&format!("/api/sessions/s/export?{query}"));
        assert_eq!((reply.status, &*reply.content_type), (200, "application/octet-stream"));
        let (_report, file) = reply.body.split_once('\n').unwrap();
        assert_eq!(file.starts_with("<!doctype html>"), is_html, "{query}");
        assert_eq!(file.contains("hunter2hunter2"), !is_masked, "{query}");
    }
}

#[test]
fn lang_chooses_the_language_of_a_response() {
    let home = rich_home();
    let server = Server::serve(&home);
    let keys = json!(each(&server.outline("running")["rows"], "key"));
    for (lang, is_chinese) in [("en", false), ("zh", true)] {
        for reply in [
            server.events(&format!("/api/sessions/running/events?lang={lang}")).next(),
            server.post(&format!("/api/sessions/running/parts?lang={lang}"), &keys).json(),
            json!(server.get(&format!("/api/sessions/running/export?format=md&lang={lang}")).body),
            server.get(&format!("/api/search?text=Keep+working&lang={lang}")).json(),
            server.sidebar(&format!("lang={lang}")),
        ] {
            assert_eq!(has_chinese(&reply.to_string()), is_chinese, "{reply}");
        }
    }
}

#[test]
fn sessions_can_be_limited_and_kept_to_a_workspace() {
    let home = home_for_searching();
    let server = Server::serve(&home);
    let old = json!({"id": "old", "agent": "claude", "title": "needle one", "status": "success", "directory": "/old", "updated": 1_767_268_800_000_i64});
    for (query, expected) in [
        ("", json!({"sessions": [{"id": "new"}, {"id": "mid"}, old], "has_more": false})),
        ("limit=1", json!({"sessions": [{"id": "new"}], "has_more": true})),
        ("workspace=/mid", json!({"sessions": [{"id": "mid"}], "has_more": false})),
    ] {
        assert_includes(&server.get(&format!("/api/sessions?{query}")).json(), &expected);
    }
}

#[test]
fn each_search_parameter_narrows_the_hits() {
    let home = home_for_searching();
    let server = Server::serve(&home);
    for (query, expected) in [
        ("text=NEEDLE", vec!["read", "run", "mid", "old"]),
        ("text=needle.t[a-z]o&regex=true", vec!["mid"]),
        ("text=needle&agent=pi", vec!["mid"]),
        ("text=needle&folder=/old", vec!["old"]),
        ("text=needle&tool=Bash", vec!["run"]),
        ("file=needle.py", vec!["read"]),
        ("text=needle&failed=true", vec!["run"]),
        ("text=needle&since=2026-01-03", vec!["read", "run", "mid"]),
        ("text=needle&until=2026-01-03", vec!["old"]),
        ("text=needle&limit=1", vec!["read"]),
        ("text=needle&each=1", vec!["read", "mid", "old"]),
    ] {
        let results = server.get(&format!("/api/search?{query}")).json();
        // A hit is named by its call, or else by its session.
        let mut names = Vec::new();
        for session in items(&results["sessions"]) {
            for hit in items(&session["hits"]) {
                names.push(hit["call"].as_str().or(session["session"]["id"].as_str()).unwrap());
            }
        }
        assert_eq!(names, expected, "{query}");
    }
}

#[test]
fn the_sidebar_can_be_filtered_limited_and_told_what_is_on_view() {
    let home = home_for_searching();
    let server = Server::serve(&home);
    let filtered = server.sidebar("filter=two");
    assert_eq!(each(&sidebar_items(&filtered), "session"), ["mid"]);
    let limited = server.sidebar("limit=1");
    assert_eq!(each(&sidebar_items(&limited), "session"), ["new"]);
    assert_includes(
        &limited,
        &json!({"initial": "new", "is_empty": false, "sidebar": {"has_more": true}}),
    );
    let viewing = server.sidebar("viewed=old");
    assert_eq!(each(&sidebar_items(&viewing), "is_selected"), [false, false, true]);
}

#[test]
fn workspaces_can_be_moved_closed_and_renamed() {
    let home = home_for_searching();
    let server = Server::serve(&home);
    for (choice, order) in [
        (
            json!({"kind": "move", "workspace": "/old", "to": "/shop", "after": false}),
            vec!["/old", "/shop", "/mid"],
        ),
        (
            json!({"kind": "move", "workspace": "/old", "to": "/shop", "after": true}),
            vec!["/shop", "/old", "/mid"],
        ),
        (json!({"kind": "reset_order"}), vec!["/shop", "/mid", "/old"]),
        (json!({"kind": "close", "workspace": "/mid"}), vec!["/shop", "/old"]),
        (json!({"kind": "reopen_all"}), vec!["/shop", "/mid", "/old"]),
    ] {
        server.post("/api/sidebar", &choice).assert_ok();
        assert_eq!(each(&sidebar_items(&server.sidebar("")), "workspace"), order, "{choice}");
    }
    let rename = json!({"kind": "rename", "workspace": "/shop", "name": "Checkout"});
    server.post("/api/sidebar", &rename).assert_ok();
    let first_line = &sidebar_items(&server.sidebar(""))[0]["lines"][0];
    assert_includes(first_line, &json!({"kind": "name", "text": "Checkout"}));
}

#[test]
fn hooks_are_installed_by_sending_back_the_diff_that_was_offered() {
    let (home, server) = serve_short_session();
    let offer = server.get("/api/hooks").json();
    assert_eq!(offer["path"], json!(home.path().join(".claude/settings.json")));
    assert_eq!(server.post("/api/hooks", &json!("another diff")).status, 409);
    server.post("/api/hooks", &offer["diff"]).assert_ok();
    assert!(read(&home, ".claude/settings.json").contains("PermissionRequest"));
    assert_eq!(server.get("/api/hooks").json(), Value::Null);
}
