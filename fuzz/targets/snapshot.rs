//! Anything that a browser tool prints is read, and an element's name is one line.
#![no_main]

use tooltrail_core::browser::results;

libfuzzer_sys::fuzz_target!(|output: &str| {
    results::elements(output, |_, element| {
        assert!(!element.name.unwrap_or_default().contains('\n'))
    });
    let _ = (results::echoed_elements(output), results::name_in_code(output));
    let _ = (results::url(output), results::failed_action(output));
    let _ = results::successes_before_timeout(output);
});
