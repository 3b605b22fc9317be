#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| mutagrade::fuzzing::reply(input));
