//! What a span of code is.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Plain,
    Comment,
    String,
    Constant,
    Keyword,
    Function,
    Type,
}
