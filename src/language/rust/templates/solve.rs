// Written by mutagrade. A Rust submission needs none of this; it is just a function:
//
{%- for line in declaration.lines() %}
//     {{ line }}
{%- endfor %}
//
// These declarations are for code that exports the C entry point itself:
//
//     #[unsafe(no_mangle)]
//     pub unsafe extern "C" fn solve(args: *const solve_args, out: *mut solve_result) -> i32

{{ structs -}}
#[unsafe(no_mangle)]
#[allow(non_upper_case_globals)]
pub static solve_signature: u64 = {{ hash }};

