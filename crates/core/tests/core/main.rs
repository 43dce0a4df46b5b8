//! Tests of the core, from transcript bytes to views.

mod background;
mod browser_families;
mod browser_sessions;
mod cards;
mod changes;
mod claude;
mod codex;
mod durations;
mod facade;
mod files;
mod forms;
mod passwords;
mod pi;
mod properties;
mod questions;
mod records;
mod replay;
mod shell;
mod sidebar;
mod summary;
mod support;
mod tokens;
mod tools;
mod torn_lines;
mod workspace;
mod wrappers;
