//! Finds the shell commands in a notebook's cell.

/// The script of a `%%bash` cell, or the lines of another cell that start with `!`.
pub fn shell_script(code: &str) -> Option<String> {
    let code = code.trim_start();
    if let Some((first_line, script)) = code.split_once('\n')
        && matches!(first_line.split_whitespace().next(), Some("%%bash" | "%%sh"))
    {
        return Some(script.to_owned());
    }
    let commands: Vec<&str> = code.lines().filter_map(|line| line.strip_prefix('!')).collect();
    (!commands.is_empty()).then(|| commands.join("\n"))
}
