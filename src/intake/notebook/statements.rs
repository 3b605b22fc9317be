//! A cell's source as logical lines, which tells IPython's commands from Python that looks like them.
//!
//! A `%` starts a magic only at the start of a statement, and not in brackets or in a string.

/// A logical line: one line of source, and all those that continue it.
#[derive(Debug, PartialEq)]
pub struct Statement<'a> {
    /// At least one line.
    pub lines: Vec<&'a str>,
    /// Whether it is for IPython: a magic, a shell command, or a request for help.
    pub is_command: bool,
    /// The quotes that would close a string which is still open at the end of the source.
    pub unclosed: Option<&'static str>,
}

pub fn split(source: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    let mut lines = source.lines();
    while let Some(first) = lines.next() {
        let is_command = is_command(first);
        let mut own_lines = vec![first];
        let mut open = Open::default();
        let mut line = first;
        loop {
            let goes_on = if is_command { line.ends_with('\\') } else { open.goes_on_after(line) };
            if !goes_on {
                break;
            }
            let Some(next) = lines.next() else { break };
            own_lines.push(next);
            line = next;
        }
        statements.push(Statement { lines: own_lines, is_command, unclosed: open.quotes });
    }
    statements
}

/// Whether a statement is such as `%matplotlib inline`, `!ls`, `files = !ls` or `np.sum?`.
fn is_command(first_line: &str) -> bool {
    let line = first_line.trim();
    if line.starts_with(['%', '!', '?']) {
        return true;
    }
    if let Some((names, value)) = line.split_once('=') {
        return has_only_names(names) && value.trim_start().starts_with(['%', '!']);
    }
    line.ends_with('?') && has_only_names(line.trim_end_matches('?'))
}

fn has_only_names(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || "_., ".contains(c))
}

/// What a statement has opened and not yet closed.
#[derive(Default)]
struct Open {
    brackets: usize,
    quotes: Option<&'static str>,
}

impl Open {
    /// Reads one more line of the statement, and says whether the next line is a part of it too.
    fn goes_on_after(&mut self, line: &str) -> bool {
        let mut rest = line.as_bytes();
        while let Some(&byte) = rest.first() {
            let mut length = 1;
            if byte == b'\\' {
                if rest.len() == 1 {
                    return true;
                }
                length = 2;
            } else if let Some(quotes) = self.quotes {
                if rest.starts_with(quotes.as_bytes()) {
                    self.quotes = None;
                    length = quotes.len();
                }
            } else if let Some(quotes) = opening_quotes(rest) {
                self.quotes = Some(quotes);
                length = quotes.len();
            } else if byte == b'#' {
                break;
            } else if b"([{".contains(&byte) {
                self.brackets += 1;
            } else if b")]}".contains(&byte) {
                self.brackets = self.brackets.saturating_sub(1);
            }
            rest = &rest[length..];
        }
        // Only triple quotes reach past the end of a line.
        self.quotes.take_if(|quotes| quotes.len() == 1);
        self.brackets > 0 || self.quotes.is_some()
    }
}

fn opening_quotes(text: &[u8]) -> Option<&'static str> {
    ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quotes| text.starts_with(quotes.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(source: &str) -> Vec<String> {
        let mut statements = split(source);
        statements.retain(|statement| statement.is_command);
        statements.iter().map(|statement| statement.lines.join("\n")).collect()
    }

    #[test]
    fn each_kind_of_command_is_known() {
        for line in ["%pwd", "  !echo it's (", "a, b = !ls", "t = %timeit -o f()", "np.sum??", "?f"]
        {
            assert_eq!(commands(&format!("x = 1  # (\n{line}\ny = 2")), [line]);
        }
        assert_eq!(commands("!pip install \\\n  numpy\nx = 1"), ["!pip install \\\n  numpy"]);
    }

    #[test]
    fn python_that_looks_like_a_command_is_none() {
        for source in [
            "x = (a\n  % b\n  != c)",
            "x = a \\\n  % b",
            "s = '''\n%d \\''' é\n!'''",
            "s = [')',\n  1\n  % 2]",
            "x = 1  # why?",
            "# why?",
            "x %= 2",
            "x != 2",
        ] {
            assert_eq!(commands(source), [""; 0], "{source}");
        }
    }

    #[test]
    fn only_triple_quotes_can_be_left_open() {
        assert_eq!(split("s = '''a\nb")[0].unclosed, Some("'''"));
        assert_eq!(commands("s = 'a\n%pwd"), ["%pwd"]);
    }
}
