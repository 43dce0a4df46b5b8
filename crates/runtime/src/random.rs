//! Random ids.

/// Sixteen hexadecimal digits that cannot be guessed.
pub fn random_id() -> String {
    format!("{:016x}", getrandom::u64().expect("the system gives random numbers"))
}
