//! The tools of MCP servers, which are named `SERVER-TOOL`. None of the agent's own has a hyphen.

use crate::json::Json;

/// `mcp__server__tool`, if this request or execution is of such a tool.
pub fn full_name(call: Json<'_>) -> Option<String> {
    let name = call.first_of(&["toolName", "name"]).text();
    let Some(server) = call.get("mcpServerName").non_blank() else {
        // Servers' names have hyphens far more often than tools' names do.
        let (server, tool) = name.rsplit_once('-')?;
        return Some(format!("mcp__{server}__{tool}"));
    };
    let after_server = name.strip_prefix(&format!("{server}-")).unwrap_or(&name);
    let tool = call.get("mcpToolName").non_blank().unwrap_or_else(|| after_server.to_owned());
    Some(format!("mcp__{server}__{tool}"))
}

/// True if a request does not name its server, and its tool's name can be split in several ways.
pub fn is_ambiguous(request: Json<'_>) -> bool {
    let name = request.get("name").raw_str();
    // A tool whose name has an underscore does not separate its words by hyphens.
    let is_last_part_whole = name.rsplit('-').next().is_some_and(|last| last.contains('_'));
    !request.get("mcpServerName").exists() && name.matches('-').count() > 1 && !is_last_part_whole
}
