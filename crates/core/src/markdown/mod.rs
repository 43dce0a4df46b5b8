//! Parses an agent's Markdown into a small tree, which each surface draws in its own way.
//!
//! Invariant: HTML is text, an image is a link, and the tree's depth is bounded, so that a surface
//! can draw it by recursion. The tree borrows its text from the source wherever it can.

mod parser;
mod tree;

pub use parser::parse;
pub use tree::{Alignment, Block, CodeBlock, Inline, Link, LinkKind, List, Table, TableRow};
