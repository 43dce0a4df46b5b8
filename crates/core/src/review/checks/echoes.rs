//! Finds the lines that `echo` printed. They show which steps ran, where each one's output starts
//! and ends, and sometimes its exit code.

use std::ops::Range;

use super::arguments::is_listed;
use super::steps::Step;

const STATUS: &[&str] = &["$?", "${?}", "$LASTEXITCODE"];
const FIRST_STATUS_OF_PIPE: &[&str] = &["${PIPESTATUS[0]}", "${pipestatus[1]}", "$PIPESTATUS"];

#[derive(Clone, Debug)]
pub struct Echo {
    /// Its line in the output, with the line's end.
    pub range: Range<usize>,
    pub code: Option<i32>,
    /// The code is that of the first command of a pipeline.
    pub is_first_of_pipe: bool,
}

/// The text around the exit code that a step prints, or all of its text if it prints none.
#[derive(PartialEq)]
struct Template {
    before: String,
    after: Option<String>,
    is_first_of_pipe: bool,
}

/// For each step, the line that it printed, if it is an `echo` and the line is there.
pub fn find(steps: &[Step], output: &str) -> Vec<Option<Echo>> {
    let templates: Vec<Option<Template>> =
        (0..steps.len()).map(|index| template(steps, index)).collect();
    let mut echoes = Vec::new();
    let mut from = 0;
    for (index, template) in templates.iter().enumerate() {
        let mut found = None;
        if let Some(wanted) = template {
            // A test may print a number too, so the last line that fits is the exit code.
            let takes_last = wanted.after.is_some() && !templates[index + 1..].contains(template);
            let mut at = from;
            for line in output[from..].split_inclusive('\n') {
                found = wanted.read(line, at).or(found);
                if found.is_some() && !takes_last {
                    break;
                }
                at += line.len();
            }
        }
        from = found.as_ref().map_or(from, |echo| echo.range.end);
        echoes.push(found);
    }
    echoes
}

/// The name of the variable that a step such as `rc=$?` sets, and what it is set to.
pub fn saved_status(step: &Step) -> Option<(&str, &str)> {
    let is_status = |value: &str| STATUS.contains(&value) || FIRST_STATUS_OF_PIPE.contains(&value);
    step.program().split_once('=').filter(|(_, value)| is_status(value))
}

/// The index of the step that took the exit code which the step at `index` prints or exits with.
pub fn status_reader(steps: &[Step], index: usize) -> usize {
    let is_used = |step: &Step| {
        saved_status(step)
            .is_some_and(|(name, _)| steps[index].words.join(" ").contains(&format!("${name}")))
    };
    steps[..index].iter().rposition(is_used).unwrap_or(index)
}

fn template(steps: &[Step], index: usize) -> Option<Template> {
    let step = &steps[index];
    let is_echo = is_listed("echo printf Write-Output Write-Host", step.program());
    if !is_echo || step.output_file.is_some() || !step.filters.is_empty() {
        return None;
    }
    let words = &step.words[1..];
    let mut text =
        words.strip_prefix(&["-e".to_owned()]).unwrap_or(words).join(" ").replace("\\n", "");
    if let Some((name, value)) = saved_status(&steps[status_reader(steps, index)]) {
        text = text.replace(&format!("${name}"), value);
    }
    let text = text.trim();
    for variable in STATUS.iter().chain(FIRST_STATUS_OF_PIPE) {
        if let Some((before, after)) = text.split_once(variable) {
            let is_first_of_pipe = FIRST_STATUS_OF_PIPE.contains(variable);
            return Some(Template {
                before: before.to_owned(),
                after: Some(after.to_owned()),
                is_first_of_pipe,
            });
        }
    }
    (!text.is_empty()).then(|| Template {
        before: text.to_owned(),
        after: None,
        is_first_of_pipe: false,
    })
}

impl Template {
    fn read(&self, line: &str, at: usize) -> Option<Echo> {
        let rest = line.trim_end().strip_prefix(&self.before)?;
        let code = match &self.after {
            Some(after) => Some(rest.strip_suffix(after)?.parse().ok()?),
            None if rest.is_empty() => None,
            None => return None,
        };
        Some(Echo { range: at..at + line.len(), code, is_first_of_pipe: self.is_first_of_pipe })
    }
}
