//! Tests of the core, from transcript bytes to views.

mod background;
mod browser_families;
mod browser_sessions;
mod cards;
mod claude;
mod codex;
mod copilot;
mod copilot_tokens;
mod facade;
mod files;
mod forms;
mod gemini;
mod passwords;
mod pi;
mod properties;
mod records;
mod replay;
mod shell;
mod sidebar;
mod summary;
mod support;
mod tools;
mod workspace;
