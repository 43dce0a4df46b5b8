//! Finds the values in a Kubernetes Secret, which are secrets whatever they are called.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::judge::Setting;
use super::lines::{Line, lines_from};
use super::names::Meaning;
use super::values::Value;
use crate::finding::Finding;
use crate::scan::pattern;

static SECRET_KIND: LazyLock<Regex> = LazyLock::new(|| pattern(r#"kind"?: *["']?Secret\b"#));
static DATA: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^"?(?:data|stringData)"?:(?: \{)?$"#));
static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^["']?[\w.-]+["']?:[ \t]+"#));

pub fn find(text: &[u8]) -> Vec<Finding> {
    if !SECRET_KIND.is_match(text) {
        return Vec::new();
    }
    let lines: Vec<Line> = lines_from(text, 0).collect();
    let content = |line: &Line| &text[line.content.clone()];
    let mut findings = Vec::new();
    for document in lines.split(|line| matches!(content(line), b"--" | b"---")) {
        if document.iter().any(|line| SECRET_KIND.is_match(content(line))) {
            findings.extend(find_in_data(text, document));
        }
    }
    findings
}

fn find_in_data(text: &[u8], document: &[Line]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut data_indent = None;
    for line in document.iter().filter(|line| !line.content.is_empty()) {
        let content = &text[line.content.clone()];
        if data_indent.is_none_or(|indent| line.indent <= indent) {
            data_indent = DATA.is_match(content).then_some(line.indent);
        } else if let Some(key) = KEY.find(content) {
            let value = Value::at(text, line.content.start + key.end());
            findings.extend(value.findings(text, Meaning::Key, Setting::Argument));
        } else {
            let value = Value::at(text, line.content.start);
            findings.extend(value.findings(text, Meaning::Vague, Setting::Loose));
        }
    }
    findings
}
