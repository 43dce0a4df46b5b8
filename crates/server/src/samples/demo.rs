//! Plays a session that was recorded from Claude Code as if it were happening now.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::Value;
use tooltrail_runtime::{Signal, Task, Wakeup};
use tooltrail_service::{Backend, MemoryBackend, Stream};

pub const DEMO: &str = "demo";
const SESSION: &str = include_str!("../../samples/demo.jsonl");
const SUB_AGENT: &str = include_str!("../../samples/demo-agent.jsonl");
/// The pause before each thing that the agent or a tool says.
const PAUSE_BEFORE_MESSAGE: Duration = Duration::from_millis(550);

pub struct Demo {
    memory: MemoryBackend,
    _player: Task,
}

struct Record {
    /// Its own time, or that of the last record before it that has one.
    time: String,
    is_sub_agents: bool,
    json: Value,
}

impl Demo {
    pub fn play() -> Self {
        let memory = MemoryBackend::default();
        let stream = Stream::new(DEMO);
        memory.pin_stream(DEMO, stream.clone());
        Self { memory, _player: Task::spawn("demo", move |signal| play_into(&stream, signal)) }
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.memory.backend
    }
}

fn play_into(stream: &Stream, signal: &Signal) {
    let mut has_agent_spoken = false;
    for Record { is_sub_agents, mut json, .. } in records() {
        has_agent_spoken |= json["type"] == "assistant";
        let is_paused = has_agent_spoken && json["message"].is_object();
        if is_paused && signal.sleep(PAUSE_BEFORE_MESSAGE) == Wakeup::Stopped {
            return;
        }
        json["timestamp"] = Timestamp::now().to_string().into();
        let line = format!("{json}\n");
        if is_sub_agents {
            stream.write_sub_agent("agent", line.as_bytes());
        } else {
            stream.write(line.as_bytes());
        }
    }
}

/// The records of both files, in the order in which they were written.
fn records() -> Vec<Record> {
    let mut records = Vec::new();
    for (text, is_sub_agents) in [(SESSION, false), (SUB_AGENT, true)] {
        let mut time = String::new();
        for line in text.lines() {
            let json: Value = serde_json::from_str(line).expect("the sample is valid JSON");
            time = time.max(json["timestamp"].as_str().unwrap_or_default().to_owned());
            records.push(Record { time: time.clone(), is_sub_agents, json });
        }
    }
    records.sort_by(|a, b| a.time.cmp(&b.time));
    records
}
