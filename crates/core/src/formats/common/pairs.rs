//! Matches up the messages that an agent writes twice, in two kinds of record and in either order.

use crate::body;

/// The messages of which only one copy has come. `Kind` says which of the two a copy is.
pub struct Unpaired<Kind>(Vec<(u64, Kind)>);

impl<Kind> Default for Unpaired<Kind> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Kind: PartialEq> Unpaired<Kind> {
    /// Takes note of a copy. Returns true if it is the first of its message, and so is to be shown.
    /// Copies may differ in whitespace.
    pub fn is_first_copy(&mut self, text: &str, kind: Kind) -> bool {
        let hash = body::hash(&text.split_whitespace().collect::<String>());
        let other = self.0.iter().position(|(known, its_kind)| *known == hash && *its_kind != kind);
        match other {
            Some(index) => {
                self.0.swap_remove(index);
            }
            None => self.0.push((hash, kind)),
        }
        other.is_none()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
