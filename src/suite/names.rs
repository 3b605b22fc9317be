//! The names of cases and of fields.

/// Keywords of C, C++ and Rust, and what the C library defines as lower-case or well-known macros.
const RESERVED: &str = "_ Self abstract alignas alignof and and_eq as asm async auto await become \
    bitand bitor bool box break case catch char char16_t char32_t char8_t class co_await co_return \
    co_yield compl concept const const_cast consteval constexpr constinit continue crate decltype \
    default delete do double dyn dynamic_cast else enum explicit export extern false final float \
    fn for friend goto if impl in inline int let long loop macro match mod move mut mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq override priv private protected \
    pub public ref register reinterpret_cast requires restrict return self short signed sizeof \
    static static_assert static_cast struct super switch template this thread_local throw trait \
    true try type typedef typeid typename typeof union unsafe unsigned unsized use using virtual \
    void volatile wchar_t where while xor xor_eq yield \
    errno linux unix int32_t int64_t size_t uint64_t \
    BUFSIZ EOF HUGE_VAL INFINITY M_E M_PI NAN NULL RAND_MAX SIZE_MAX SOLVE_H";

/// The form in which case names are compared: `Backward_Euler` is `backward-euler`.
pub fn normal(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

/// The normal form with nothing but its letters and digits: `Backward_Euler` is `backwardeuler`.
pub(super) fn run_together(name: &str) -> String {
    normal(name).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Why `name` cannot be a struct's field in every language, if it cannot.
pub fn unfit_for_a_field(name: &str) -> Option<String> {
    if !is_identifier(name) {
        return Some(format!(
            "`{name}` cannot name a field; use ASCII letters, digits and `_`, and no digit first"
        ));
    }
    if is_reserved(name) {
        let other = format!("{}_", name.trim_start_matches('_'));
        return Some(format!(
            "`{name}` is a keyword or reserved in C, C++ or Rust; rename it, say to `{other}`"
        ));
    }
    None
}

/// Whether this can name a Python class. It may have its module before it.
pub(super) fn is_a_class(name: &str) -> bool {
    name.split('.').all(is_identifier)
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn is_reserved(name: &str) -> bool {
    // C keeps names such as `__x` and `_X` for the compiler.
    let is_the_compilers = name
        .strip_prefix('_')
        .is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()));
    is_the_compilers || RESERVED.split_whitespace().any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_names_are_compared_without_letter_case_or_separators() {
        assert_eq!(normal(" Backward_Euler step "), "backward-euler-step");
        assert_eq!(run_together("FA-86.921"), "fa86921");
    }

    #[test]
    fn a_field_is_an_ascii_identifier() {
        for name in ["x", "_x", "x_1", "Type", "type_"] {
            assert_eq!(unfit_for_a_field(name), None, "{name}");
        }
        for name in ["", "1x", "a-b", "é"] {
            assert!(unfit_for_a_field(name).unwrap().contains("cannot name a field"), "{name}");
        }
    }

    #[test]
    fn a_reserved_name_gets_a_suggestion() {
        for (name, suggested) in [("type", "`type_`"), ("__x", "`x_`"), ("_Big", "`Big_`")] {
            assert!(unfit_for_a_field(name).unwrap().ends_with(suggested), "{name}");
        }
    }
}
