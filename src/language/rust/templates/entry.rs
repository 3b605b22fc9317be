// A module inside the submitted one, which gives its function the C entry point.

unsafe fn call(args: &solve_args, out: *mut solve_result) {
{{ statements }}
}

#[no_mangle]
pub unsafe extern "C" fn {{ symbol }}(args: &solve_args, out: *mut solve_result) -> i32 {
{%- if converts %}
    final_status(guard(call, args, out), out.cast())
{%- else %}
    guard(call, args, out)
{%- endif %}
}

