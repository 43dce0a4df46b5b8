//! Tests of the core, from transcript bytes to views.

mod acp;
mod ag_ui;
mod ai_sdk;
mod background;
mod browser_families;
mod browser_sessions;
mod cards;
mod claude;
mod codex;
mod facade;
mod files;
mod forms;
mod passwords;
mod pi;
mod properties;
mod protocols;
mod records;
mod replay;
mod shell;
mod sidebar;
mod summary;
mod support;
mod tools;
mod workspace;
