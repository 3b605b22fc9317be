//! The inside of a Python function, given without the function's first line.

use super::lexer::{LogicalLine, logical_lines};

const USUAL_INDENT: &str = "    ";

/// Whether the text has a `return` or the like that is in no function of its own.
pub fn is_body(text: &str) -> bool {
    last_result(&logical_lines(text)).is_some()
}

/// `opening`, which ends in a function's first line or its docstring, and then `body`.
///
/// The body is indented to suit. Whatever follows the body at the margin stays there.
pub fn join(opening: &str, body: &str) -> String {
    let wanted = indent_under(opening);
    let lines = logical_lines(body);
    let mut source = format!("{}\n", opening.trim_end());
    let Some(first) = lines.first() else { return source + body };
    let mended_indent = indent_that_the_first_line_lost(&lines);
    let margin = mended_indent.unwrap_or(first.indent);

    let mut copied = 0;
    for (at, line) in lines[..length_of_body(&lines, margin)].iter().enumerate() {
        source += &body[copied..line.start];
        source += wanted;
        copied = line.start + if at == 0 { first.indent.len() } else { margin.len() };
    }
    source + &body[copied..]
}

/// The indentation of the statements in the function that `opening` ends with.
fn indent_under(opening: &str) -> &str {
    let lines = logical_lines(opening);
    let inside = lines.iter().rev().take_while(|line| !line.indent.is_empty());
    inside.last().map_or(USUAL_INDENT, |line| line.indent)
}

/// The indentation of a body whose first line has less, as happens when a reply is trimmed.
fn indent_that_the_first_line_lost<'a>(lines: &[LogicalLine<'a>]) -> Option<&'a str> {
    let (first, later) = lines.split_first()?;
    let deeper = later.iter().take_while(|line| line.indent.len() > first.indent.len());
    let least = deeper.map(|line| line.indent).min_by_key(|indent| indent.len())?;
    let opens_a_block = first.tokens.last() == Some(&":");
    if opens_a_block && least == later[0].indent { None } else { Some(least) }
}

/// How many of the lines are the body, whose own statements are indented by `margin`.
fn length_of_body(lines: &[LogicalLine], margin: &str) -> usize {
    if !margin.is_empty() {
        return 1 + lines[1..].iter().take_while(|line| line.indent.starts_with(margin)).count();
    }
    // With no indentation to go by, it ends with the last statement that gives a result.
    let Some(last) = last_result(lines) else { return lines.len() };
    let rest_of_statement = lines[last + 1..].iter().take_while(|line| {
        !line.indent.is_empty() || matches!(line.tokens[0], "else" | "elif" | "except" | "finally")
    });
    last + 1 + rest_of_statement.count()
}

/// The index of the last line that returns, yields or raises, and is in no function or class.
fn last_result(lines: &[LogicalLine]) -> Option<usize> {
    let mut last = None;
    let mut has_returned = false;
    // The indentation of the `def` or the `class` that the lines are in, and of its inside.
    let mut definition: Option<(usize, Option<usize>)> = None;
    for (at, line) in lines.iter().enumerate() {
        let indent = line.indent.len();
        if let Some((outer, inner)) = &mut definition
            && indent > *outer
            && indent >= *inner.get_or_insert(indent)
        {
            continue;
        }
        definition = None;
        if matches!(line.tokens[..], ["def" | "class", ..] | ["async", "def", ..]) {
            definition = Some((indent, None));
        } else if line.tokens.iter().any(|&token| token == "return" || token == "yield") {
            has_returned = true;
            last = Some(at);
        } else if line.tokens[0] == "raise" && (line.indent == lines[0].indent || !has_returned) {
            last = Some(at);
        }
    }
    last
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPENING: &str = "def f(x):\n    '''Doubles.'''\n";

    #[test]
    fn a_body_that_fits_is_joined_as_it_is() {
        for body in [
            "    return x",
            "\n# twice\n    s = '''\nno\n      code'''\n    return (x,\n  s)\n\ndef g():\n  return 1\n",
        ] {
            assert_eq!(join(OPENING, body), format!("{OPENING}{body}"));
        }
    }

    #[test]
    fn any_other_indentation_is_mended() {
        let wanted =
            format!("{OPENING}    if x:\n        x = g()\n    return x\ndef g(): return 1\n");
        for body in [
            "if x:\n    x = g()\nreturn x\n",
            "if x:\n        x = g()\n    return x\n",
            "   if x:\n        x = g()\n    return x\n",
            "\tif x:\n\t    x = g()\n\treturn x\n",
        ] {
            assert_eq!(join(OPENING, &format!("{body}def g(): return 1\n")), wanted, "{body}");
        }
    }

    #[test]
    fn a_return_inside_a_function_makes_no_body() {
        assert!(!is_body("  def g():\n    if a:\n      return 1\n    return 2\n  print('return')"));
        assert!(is_body("def g():\n        return 1\n    return g()"));
    }
}
