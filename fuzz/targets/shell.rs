//! Any command is classified, and with a write put first it never passes for a read.
#![no_main]

use tooltrail_core::browser;
use tooltrail_core::classify::{ActKind, script, shell};

libfuzzer_sys::fuzz_target!(|command: &str| {
    assert!(!shell::read(&shell::lex::split(command), "/shop").0.is_empty());
    let _ =
        (shell::program_names(command), browser::commands::read(command), script::calls(command));
    let (acts, traits) = shell::read(&shell::lex::split(&format!("cat a > b\n{command}")), "/shop");
    assert!(acts.iter().any(|act| act.kind() == ActKind::Command) && !traits.accepts_agents_parse);
});
