//! Tests of the core, from transcript bytes to views.

mod background;
mod cards;
mod claude;
mod codex;
mod facade;
mod files;
mod forms;
mod page_families;
mod page_sessions;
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
