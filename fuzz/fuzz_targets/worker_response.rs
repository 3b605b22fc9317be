#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| mutagrade::fuzzing::worker_response(input));
