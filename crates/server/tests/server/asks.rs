//! The routes that send commands to an agent.

use std::sync::Arc;

use serde_json::json;
use tooltrail_protocol::{Answer, Ask, AskContent};
use tooltrail_service::UserCommand;

use crate::support::{Served, session};

#[test]
fn an_answer_must_name_the_session_that_its_ask_belongs_to() {
    let served = Served::start();
    for id in ["asking", "other"] {
        served.memory.append(id, &session(id, "Go", "ok"));
    }
    let agent = served.memory.machine.add_publisher(Arc::new(|| {}));
    let input = r#"{"command":"make"}"#.to_owned();
    let ask = agent.offer("asking", Ask::new(AskContent::Call { tool: "Bash".into(), input }));
    let approve = |session: &str| {
        let body = json!({"ask": ask, "answer": {"kind": "approve", "option": null}});
        served.post(&format!("/api/sessions/{session}/answer"), body).status
    };

    assert_eq!(["other", "gallery", "demo", "none"].map(approve), [409, 409, 409, 404]);
    assert!(agent.take_commands().is_empty());
    assert_eq!(["asking", "asking"].map(approve), [200, 409]);
    let commands = agent.take_commands();
    assert!(matches!(commands[..], [UserCommand::Answer(_, Answer::Approve { option: None })]));
}

#[test]
fn a_prompt_for_an_agent_that_takes_none_is_refused() {
    let served = Served::start();
    served.memory.append("s", &session("s", "Go", "ok"));
    assert_eq!(served.post("/api/sessions/s/tell", json!("Go on")).status, 409);
    assert_eq!(served.post("/api/sessions/s/tell", json!(null)).status, 409);
}
