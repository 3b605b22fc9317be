//! What a C or C++ solver's `#include` lines allow: precompiled headers, and a bare link.

use std::collections::BTreeSet;

/// Headers that are slow to read, and so are worth precompiling.
const HEAVY: &str = "algorithm bits/stdc++.h bitset cmath complex deque functional iomanip iostream \
    list map math.h memory optional queue ranges set span sstream stack stdexcept stdio.h stdlib.h \
    string string_view unordered_map unordered_set vector";
/// The other headers for which a bare link will do. Those for threads and the like have functions in
/// several versions, of which a bare link would pick the oldest.
const LIGHT: &str = "array assert.h cassert cctype cfloat cinttypes climits complex.h cstddef \
    cstdint cstdio cstdlib cstring ctype.h float.h inttypes.h limits limits.h numbers numeric \
    stdbool.h stddef.h stdint.h string.h tuple utility";
/// The headers that a `class Solution` may use without including them.
pub const ON_LEETCODE: &str = "algorithm array bitset cassert cctype cfloat climits cmath cstdint \
    cstdio cstdlib cstring deque functional iomanip iostream limits list map memory numeric optional \
    queue set sstream stack stdexcept string string_view tuple unordered_map unordered_set utility vector";
/// Words that can reach a function with several versions without its header.
const NEED_A_FULL_LINK: [&str; 4] = ["realpath", "condition_variable", "asm", "__asm__"];
/// C's headers, whose functions throw nothing.
const OF_C: &str = "assert.h cassert cctype cfloat climits cmath cstddef cstdint cstdio cstdlib \
    cstring ctype.h float.h limits.h math.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h";
/// Parts of the words that can throw with no other header: keywords, and `<cmath>`'s special functions.
const THROWING: &str = "throw new dynamic_cast typeid bessel beta ellint expint hermite laguerre \
    legendre neumann zeta";

fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|known| known == name)
}

/// Whether the code, given as its tokens, uses only what a bare link binds rightly.
///
/// It may include the `preludes`, which are asked the same.
pub fn suit_a_bare_link(tokens: &[&str], preludes: &[&str]) -> bool {
    for (at, token) in tokens.iter().enumerate() {
        match &tokens[at..] {
            ["#", "include", "\"solve.h\"", ..] => {}
            ["#", "include", path, ..] if preludes.contains(&path.trim_matches('"')) => {}
            ["#", "include", "<", rest @ ..] => {
                let name = header_name(rest);
                if !is_listed(HEAVY, &name) && !is_listed(LIGHT, &name) {
                    return false;
                }
            }
            ["#", "include", ..] => return false,
            _ if token.starts_with("pthread_") || NEED_A_FULL_LINK.contains(token) => return false,
            _ => {}
        }
    }
    true
}

/// Whether C++ code, given as its tokens, could throw an exception.
pub fn may_throw(tokens: &[&str]) -> bool {
    for (at, token) in tokens.iter().enumerate() {
        let may_throw = match &tokens[at..] {
            ["#", "include", "\"solve.h\"", ..] => false,
            ["#", "include", "<", rest @ ..] => !is_listed(OF_C, &header_name(rest)),
            ["#", "include", ..] => true,
            _ => THROWING.split_whitespace().any(|part| token.contains(part)),
        };
        if may_throw {
            return true;
        }
    }
    false
}

/// The name of a header, given the tokens after its `<`.
pub fn header_name(tokens: &[&str]) -> String {
    tokens.iter().take(16).take_while(|token| **token != ">").copied().collect()
}

/// The heavy headers that the preprocessor is sure to read before anything of the solver's own.
///
/// The search ends at the first line that is not plainly blank, a comment or a standard include.
/// After a macro a header may read differently, and a backslash can join one line to the next.
pub fn opening_headers(source: &str) -> BTreeSet<String> {
    let mut headers = BTreeSet::new();
    let mut in_comment = false;
    for line in source.lines() {
        if line.trim_end().ends_with('\\') {
            break;
        }
        let mut line = line.trim_ascii();
        if !in_comment && let Some(comment) = line.strip_prefix("/*") {
            in_comment = true;
            line = comment;
        }
        if in_comment {
            let Some((_, after)) = line.split_once("*/") else { continue };
            if !after.is_empty() {
                break;
            }
            in_comment = false;
            continue;
        }
        let code = line.split_once("//").map_or(line, |(code, _)| code).trim_ascii();
        if code.is_empty() || code == "#include \"solve.h\"" {
            continue;
        }
        match standard_include(code) {
            Some(name) if is_listed(HEAVY, name) => {
                headers.insert(name.to_owned());
            }
            // This header's macros have ordinary names, such as `I`.
            Some("complex.h") => break,
            Some(name) if is_listed(LIGHT, name) => {}
            _ => break,
        }
    }
    headers
}

/// The name in a line that is `#include <name>` and no more.
fn standard_include(line: &str) -> Option<&str> {
    line.strip_prefix("#include")?.trim_ascii().strip_prefix('<')?.strip_suffix('>')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opening(source: &str) -> Vec<String> {
        opening_headers(source).into_iter().collect()
    }

    #[test]
    fn comments_and_light_headers_do_not_end_the_opening() {
        let source = "/* Lab 3\n * by Ada */\n\n#include<stdio.h> // printf\n#include <limits.h>\n\
                      #include \"solve.h\"\n#include <math.h>\nint x;\n#include <stdlib.h>\n";
        assert_eq!(opening(source), ["math.h", "stdio.h"]);
    }

    #[test]
    fn a_header_that_the_preprocessor_may_not_read_first_is_left_out() {
        for before in [
            "// saved in C:\\lab\\\n",
            "// saved in C:\\lab\\ \n",
            "#include <limits.h> ",
            "#include <limits.h> /* a comment\n that goes on */ ",
            "/* ended *\\\n/ #define sin cos /* */\n",
            "/* one */ /* and another\n",
            "#define _GNU_SOURCE\n",
            "#if 0\n",
            "#include <complex.h>\n",
        ] {
            assert!(opening(&format!("{before}#include <math.h>\n")).is_empty(), "{before}");
        }
    }
}
