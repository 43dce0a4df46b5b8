//! The highlighter of WebAssembly, which knows no language. The grammars would weigh several times
//! as much as all the rest of the download.

use crate::Class;

/// It has no variants, since none can ever be made.
pub enum Highlighter {}

impl Highlighter {
    pub fn new(_language: &str) -> Option<Self> {
        None
    }

    pub fn line<'a>(&mut self, _line: &'a str) -> Vec<(Class, &'a str)> {
        match *self {}
    }
}
