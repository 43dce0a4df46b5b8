//! Finds the secrets in a table's column: in CSV, Markdown, a database's output, or an SQL `INSERT`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::judge::Setting;
use super::lines::{Line, line_start};
use super::names::Meaning;
use super::values::Value;
use crate::finding::Finding;
use crate::scan::{pattern, run_end};

const MAX_HEADER_BYTES: usize = 300;

/// The end of a heading of a column of secrets.
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?im)(?:password|passwd|secret|token|(?:api|access)[ _]?key)["*`]* *(?:[,|\t]|\r?$)"#,
    )
});
static PLAIN_HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w -]{0,40}$"));
static INSERT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)insert into [\w."`]+ ?\(([\w\s,"`]+)\)\s*values"#));
/// The start of a row of values, perhaps on the next line.
static ROW_START: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^,?[^\n();]{0,2}\n?[^\n();]{0,30}\("));
static SQL_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:'(?:[^'\n]|'')*'|[\w.$?:%-]+(?:\([^()\n]*\))?)\s*[,)]"));

pub fn find(text: &[u8]) -> Vec<Finding> {
    let mut findings = find_in_inserts(text);
    let mut index = 0;
    while let Some(heading) = HEADING.find_at(text, index) {
        index = heading.end();
        let Some(start) = line_start(text, heading.start(), MAX_HEADER_BYTES) else { continue };
        let header = Line::at(text, start);
        index = index.max(header.end);
        if header.content.len() <= MAX_HEADER_BYTES {
            index = index.max(find_under_header(text, &header, &mut findings));
        }
    }
    findings
}

/// Returns the index at which the table ends.
fn find_under_header(text: &[u8], header: &Line, findings: &mut Vec<Finding>) -> usize {
    let content = &text[header.content.clone()];
    let Some(&separator) = b"|\t,".iter().find(|separator| content.contains(separator)) else {
        return header.end;
    };
    let headings: Vec<&[u8]> =
        cells(text, header, separator).into_iter().map(|cell| &text[cell]).collect();
    // A list of arguments or imports has spaces after its commas, or one at its end.
    let is_code = separator == b','
        && (content.ends_with(b",") || content.windows(2).any(|pair| pair == b", "));
    if is_code || !headings.iter().all(|heading| PLAIN_HEADING.is_match(heading)) {
        return header.end;
    }
    let meanings: Vec<_> = headings.into_iter().map(Meaning::of).collect();
    let setting = if separator == b',' { Setting::Literal } else { Setting::Loose };
    let mut end = header.end;
    let mut next = header.next(text);
    while let Some(row) = next {
        let cells = cells(text, &row, separator);
        let is_rule = !row.content.is_empty()
            && text[row.content.clone()].iter().all(|byte| b"-+|: ".contains(byte));
        if cells.len() != meanings.len() && !is_rule {
            break;
        }
        for (cell, meaning) in cells.into_iter().zip(&meanings) {
            if let Some(meaning) = meaning {
                findings.extend(Value::exactly(text, cell).findings(text, *meaning, setting));
            }
        }
        end = row.end;
        next = row.next(text);
    }
    end
}

fn cells(text: &[u8], line: &Line, separator: u8) -> Vec<Range<usize>> {
    let is_padding = |byte: u8| b" \"`".contains(&byte);
    let mut cells = Vec::new();
    let mut start = line.content.start;
    for cell in text[line.content.clone()].split(|&byte| byte == separator) {
        let end = start + cell.len();
        let first = run_end(text, start..end, |byte| !is_padding(byte));
        let padding = text[first..end].iter().rev().take_while(|&&byte| is_padding(byte)).count();
        cells.push(first..end - padding);
        start = end + 1;
    }
    cells
}

fn find_in_inserts(text: &[u8]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut index = 0;
    while let Some(insert) = INSERT.captures_at(text, index) {
        let meanings: Vec<_> = insert[1].split(|&byte| byte == b',').map(Meaning::of).collect();
        index = insert.get_match().end();
        'rows: while let Some(row_start) = ROW_START.find(&text[index..]) {
            index += row_start.end();
            for meaning in &meanings {
                let Some(cell) = SQL_VALUE.find(&text[index..]) else { break 'rows };
                let start = index + cell.len() - cell.as_bytes().trim_ascii_start().len();
                let value = Value::at(text, start);
                if let (Some(meaning), Some(_)) = (meaning, value.quote) {
                    findings.extend(value.findings(text, *meaning, Setting::Literal));
                }
                index += cell.end();
            }
        }
    }
    findings
}
