//! Passes results to each thread's browser state, and finds the passwords that steps type.

use super::Log;
use crate::ansi;
use crate::body::Body;
use crate::browser::{BrowserStep, passwords};
use crate::classify::tools::Tool;
use crate::event::CallStart;
use crate::json::Document;
use crate::secrets::{MASK, Secrets};

/// What an export has in place of a secret. It is read from masked text, and is no password.
const EXPORT_MASK: &str = "[masked]";

impl Log {
    pub(super) fn read_browser_result(&mut self, index: usize, mut output: String) {
        let call = &mut self.calls[index];
        if output.contains('\x1b') {
            output = ansi::plain(&output);
        }
        let ending = call.ending();
        let url = call.outcome.as_ref().and_then(|outcome| outcome.url.clone());
        let browser = &mut self.threads[call.thread].browser;
        match &mut call.browser {
            Some(browser_call) => browser.end_call(browser_call, &output, url, ending),
            None => browser.read_snapshot(&output),
        }
        self.hide_typed_passwords(index);
    }

    /// Hides everywhere the passwords that a call types without steps that say so.
    pub(super) fn hide_passwords_in_input(&mut self, index: usize, start: &CallStart<'_>) {
        let call = &mut self.calls[index];
        if start.streaming {
            // Until the input is whole, it is not known whether the text in it is a password.
            let steps = call.browser.iter_mut().flat_map(|browser_call| &mut browser_call.steps);
            for step in steps.filter(|step| step.verb.enters_value()) {
                step.value = None;
                call.input = Body::Empty;
            }
            return;
        }
        let mut typed = match call.tool {
            Tool::Command => passwords::typed_by_command(start.input),
            Tool::Browser | Tool::Computer | Tool::Script | Tool::Cell | Tool::Other => {
                passwords::typed_by_input(start.input)
            }
            _ => return,
        };
        // An agent may give a call's arguments in place of its name.
        if start.full_name.starts_with('{') {
            typed.extend(passwords::typed_by_input(Document::parse(start.full_name).root()));
        }
        self.conceal_all(typed.iter().map(String::as_str).filter(|text| is_secret(text)));
    }

    fn conceal_all<'a>(&mut self, passwords: impl Iterator<Item = &'a str>) {
        if let Some(secrets) = passwords.map(Secrets::of).reduce(|all, next| all.union(&next)) {
            self.conceal(&secrets);
        }
    }

    /// Hides everywhere what a call has typed into password fields, and hides all known passwords
    /// in the call.
    pub(super) fn hide_typed_passwords(&mut self, index: usize) {
        if let Some(browser_call) = &self.calls[index].browser {
            let passwords: Vec<String> =
                browser_call.steps.iter().filter_map(typed_password).map(str::to_owned).collect();
            self.conceal_all(passwords.iter().map(String::as_str));
        }
        self.calls[index].conceal(&self.secrets);
    }
}

/// The password that a step types, unless it has been hidden already.
fn typed_password(step: &BrowserStep) -> Option<&str> {
    let value = step.value.as_deref()?;
    let is_password = step.is_password && step.verb.enters_value();
    if is_password && is_secret(value) { Some(value) } else { None }
}

fn is_secret(value: &str) -> bool {
    value != MASK && !value.contains(EXPORT_MASK) && !is_shell_variable(value)
}

/// True for a text such as `$PASSWORD`. A variable's name is not a secret.
fn is_shell_variable(value: &str) -> bool {
    let Some(name) = value.strip_prefix('$') else { return false };
    name.chars().all(|c| c.is_ascii_uppercase() || "_{}".contains(c))
}
