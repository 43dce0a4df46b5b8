//! Tests of the real binary.

mod agent_folders;
mod agents;
mod caching;
mod corpus;
mod drawing;
mod errors;
mod exporting;
mod finding;
mod following;
mod harness;
mod hooks;
mod hosting;
mod listing;
mod logging;
mod odd_files;
mod opencode;
mod parts;
mod printing;
mod pty;
mod reviewing;
mod searching;
mod serving;
mod settings;
mod terminal;
mod unknowns;
mod workspaces;
