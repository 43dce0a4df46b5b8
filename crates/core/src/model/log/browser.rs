//! Passes results to each thread's browser state, and finds the passwords that steps type.

use super::Log;
use crate::ansi;
use crate::browser::BrowserStep;
use crate::secrets::{MASK, Secrets};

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

    /// Hides everywhere what a call has typed into password fields, and hides all known passwords
    /// in the call.
    pub(super) fn hide_typed_passwords(&mut self, index: usize) {
        if let Some(browser_call) = &self.calls[index].browser {
            let passwords = browser_call.steps.iter().filter_map(typed_password);
            if let Some(secrets) = passwords.map(Secrets::of).reduce(|all, next| all.union(&next)) {
                self.conceal(&secrets);
            }
        }
        self.calls[index].conceal(&self.secrets);
    }
}

/// The password that a step types, unless it has been hidden already.
fn typed_password(step: &BrowserStep) -> Option<&str> {
    let value = step.value.as_deref()?;
    let is_password = step.is_password && step.verb.enters_value();
    if is_password && value != MASK && !is_shell_variable(value) { Some(value) } else { None }
}

/// True for a text such as `$PASSWORD`. A variable's name is not a secret.
fn is_shell_variable(value: &str) -> bool {
    let Some(name) = value.strip_prefix('$') else { return false };
    name.chars().all(|c| c.is_ascii_uppercase() || "_{}".contains(c))
}
