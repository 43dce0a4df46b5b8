//! `tooltrail demo`: a session recorded from Claude Code, built into the binary.

use tooltrail_core::Lang;
use tooltrail_engine::Tracked;

use crate::args::Show;
use crate::show;

const FILES: [&[u8]; 2] = [
    include_bytes!("../../../fixtures/claude/session.jsonl"),
    include_bytes!("../../../fixtures/claude/session/subagents/agent-review.jsonl"),
];

pub fn run(lang: Lang) -> anyhow::Result<()> {
    show::print(Tracked::from_memory("the demo".to_owned(), &FILES), &Show::default(), lang)
}
