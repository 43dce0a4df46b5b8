//! Separates a command's output into text and colours.
//!
//! Invariant: only colours and emphasis are interpreted. Every other escape
//! sequence stays in the text, where a surface shows it as a visible symbol.

use anstream::adapter::WinconBytes;
use anstyle::Style;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub text: String,
    pub style: Style,
}

/// The lines of `output`. Of a line redrawn with `\r`, as by a progress bar, the last form is kept.
pub fn lines(output: &str) -> impl Iterator<Item = Vec<Run>> {
    let mut colours = WinconBytes::new();
    let mut style = Style::new();
    output.lines().map(move |line| {
        let mut rest = line.rsplit('\r').find(|form| !form.is_empty()).unwrap_or_default();
        let mut runs = Vec::new();
        while !rest.is_empty() {
            let (text, code, after) = split_at_code(rest);
            if !text.is_empty() {
                runs.push(Run { text: text.to_owned(), style });
            }
            // The parser reports a style only with text, so give it some.
            if code.ends_with('m')
                && let Some((next, _)) = colours.extract_next(format!("{code} ").as_bytes()).last()
            {
                style = next;
            }
            rest = after;
        }
        runs
    })
}

/// `output` without its colours.
pub fn plain(output: &str) -> String {
    let line = |runs: Vec<Run>| runs.into_iter().map(|run| run.text).collect::<String>();
    lines(output).map(line).collect::<Vec<_>>().join("\n")
}

/// Splits around the first code that sets a style or, as `grep` adds to each, clears the line's end.
fn split_at_code(text: &str) -> (&str, &str, &str) {
    for (start, _) in text.match_indices("\x1b[") {
        let parameters =
            text[start + 2..].bytes().take_while(|b| b.is_ascii_digit() || b";:".contains(b));
        let end = start + 2 + parameters.count();
        if matches!(text.as_bytes().get(end), Some(b'm' | b'K')) {
            return (&text[..start], &text[start..=end], &text[end + 1..]);
        }
    }
    (text, "", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_lasts_across_lines() {
        let red = Style::new().fg_color(Some(anstyle::AnsiColor::Red.into()));
        let styles: Vec<_> =
            lines("a\x1b[31mb\nc\x1b[0md").flatten().map(|run| run.style).collect();
        assert_eq!(styles, [Style::new(), red, red, Style::new()]);
    }

    #[test]
    fn other_codes_stay_text() {
        assert_eq!(plain("\x1b[1ma\x1b[2J\x1b]52;c;eA==\x07"), "a\x1b[2J\x1b]52;c;eA==\x07");
        assert_eq!(plain("10%\r50%\r100%\r\nok"), "100%\nok");
    }
}
