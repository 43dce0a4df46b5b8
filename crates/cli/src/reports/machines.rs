//! What JSON says of machines that could not be asked.

use tooltrail_core::other_machine::AbsentMachine;

pub fn names_of(absent: &[AbsentMachine]) -> Vec<String> {
    absent.iter().map(|machine| machine.name.clone()).collect()
}
