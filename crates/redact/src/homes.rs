//! Finds the names of home folders, which are people's user names.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::scan::{groups, is_in, pattern, starts_word};

/// What takes the place of a home folder's name.
pub const ANONYMOUS_NAME: &str = "user";
/// A shorter name is too likely to be a word, as `will` and `mark` are.
const MIN_DISTINCTIVE_NAME_BYTES: usize = 5;
/// Longer names of people that are also words.
const WORD_NAMES: &str = "amber angel apple april archer august autumn baker basil berry black \
    brook brown buddy candy carter chance charity chase cherry china chuck clark cliff clover \
    cookie coral crystal daisy destiny eagle earnest faith field flint forest frank ginger glory \
    grace grant green harmony hazel heath holly honey hunter iris ivory jasmine jewel joker judge \
    lance lemon light major maple marine mason melody mercy miles olive orange panda parker patch \
    patience pearl penny pepper phoenix pierce piper porter price prince raven river robin rocky \
    rusty sandy scout shadow silver sonny spike sterling stone storm summer sunny tiger trace \
    victor violet walker white willow winter woody young";
/// Names of accounts that are nobody's own. They are masked only in a path.
const SHARED_NAMES: &str = "root home admin test work code data text type name tool agent claude \
    codex node python docker ubuntu runner vscode app dev git build builder deploy developer guest \
    server service worker workspace project shared public default local linux debian postgres \
    jenkins tester testing sandbox coder owner student master main demo example system client \
    source users";
const SEPARATORS: [char; 2] = ['/', '\\'];

/// Anyone's home folder, as a path or as agents write one into a folder's name.
static ANY_HOME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"/(?:Users|home)/([\w.-]+)/|:\\+Users\\+([\w.-]+)\\|-(?:Users|home)-([A-Za-z0-9]+)-")
});

pub struct HomeFinder {
    /// One pattern for each home folder that is known. Each of its groups is the name.
    known_names: Vec<Regex>,
}

#[derive(PartialEq, Eq, Hash)]
struct HomeFolder<'a> {
    name: &'a str,
    /// The name of the folder that it is in. It is empty for one at the root, such as `/root`.
    parent: &'a str,
}

impl HomeFinder {
    /// `own_home` is the user's home folder. Any of `folders` may be under someone else's.
    pub fn new<'a>(own_home: &'a str, folders: impl Iterator<Item = &'a str>) -> Self {
        let mut homes: HashSet<HomeFolder<'_>> = folders.filter_map(HomeFolder::above).collect();
        homes.insert(HomeFolder::at(own_home));
        Self { known_names: homes.iter().filter_map(HomeFolder::name_pattern).collect() }
    }

    /// The range of each name. The ranges may overlap, and are in no order.
    pub fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        let known = self.known_names.iter().flat_map(|pattern| groups(pattern, text));
        let mut names: Vec<_> = known.filter(|name| is_maskable_word(text, name)).collect();
        for captures in ANY_HOME.captures_iter(text) {
            let path_start = captures.get_match().start();
            // Only one of the pattern's groups takes part in a match.
            let Some(name) = captures.iter().skip(1).flatten().next() else { continue };
            if name.as_bytes() != ANONYMOUS_NAME.as_bytes() && is_at_root(text, path_start) {
                names.push(name.range());
            }
        }
        names
    }
}

impl<'a> HomeFolder<'a> {
    fn at(path: &'a str) -> Self {
        let mut last_first = path.rsplit(SEPARATORS).filter(|part| !part.is_empty());
        let name = last_first.next().unwrap_or_default();
        let parent = last_first.next().unwrap_or_default();
        Self { name, parent }
    }

    /// The home folder that a path is in, if it is in one.
    fn above(path: &'a str) -> Option<Self> {
        let mut from_homes =
            path.split(SEPARATORS).skip_while(|part| !matches!(*part, "home" | "Users"));
        Some(Self { name: from_homes.nth(1)?, parent: "home" })
    }

    /// Returns `None` if there is nothing to mask.
    fn name_pattern(&self) -> Option<Regex> {
        if self.name.is_empty() || self.name == ANONYMOUS_NAME {
            return None;
        }
        let name = regex::escape(self.name);
        let in_path = if self.parent.is_empty() {
            format!(r#"[\s"'=]/({name})/"#)
        } else {
            format!(r"(?:home|Users|{})(?:/|\\+|-)({name})", regex::escape(self.parent))
        };
        let could_be_word =
            self.name.len() < MIN_DISTINCTIVE_NAME_BYTES || is_in(WORD_NAMES, self.name.as_bytes());
        let source = if is_in(SHARED_NAMES, self.name.as_bytes()) {
            in_path
        } else if could_be_word {
            // An account's name stands in a prompt, in a variable, and as a file's owner and group.
            let owner = format!(r"[r-][w-][xtT-][@+.]? +[0-9]+ ({name}) +(?:({name}) )?");
            format!(r"{in_path}|({name})@[a-zA-Z]|(?:USER|LOGNAME|USERNAME)=({name})|{owner}")
        } else {
            format!("({name})")
        };
        Regex::new(&source).ok()
    }
}

/// True if the name is a whole word but not a whole string. A whole string could be one of the
/// format's own keys or tags.
fn is_maskable_word(text: &[u8], name: &Range<usize>) -> bool {
    let after = text.get(name.end);
    let ends_word = !after.is_some_and(u8::is_ascii_alphanumeric);
    let is_whole_string = text[..name.start].ends_with(b"\"") && after == Some(&b'"');
    starts_word(text, name.start) && ends_word && !is_whole_string
}

/// True if a path starts at `index`, or has only a drive's letter before that, as `/c/Users` has.
/// Any other path merely goes through a folder that is called `home`.
fn is_at_root(text: &[u8], index: usize) -> bool {
    match text[..index].last() {
        None => true,
        Some(b'.') => false,
        Some(previous) => {
            let follows_drive = previous.is_ascii_alphabetic() && starts_word(text, index - 1);
            starts_word(text, index) || follows_drive
        }
    }
}
