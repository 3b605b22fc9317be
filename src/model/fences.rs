//! Cutting a reply into the blocks that might be code.

use crate::code::Language;

/// Markers that some prompts ask a model to put round its answer.
const WRAPPERS: [(&str, &str); 3] =
    [("<answer>", "</answer>"), ("<code>", "</code>"), ("[PYTHON]", "[/PYTHON]")];

const STARTS_CODE: &str = "as assert async auto bool char class const constexpr def del double elif else enum except \
        extern finally float fn for from global if impl import inline int let long mod namespace pass print pub raise \
        return short signed static struct template trait try type typedef typename union unsafe unsigned use using void while with";

pub struct Block {
    pub text: String,
    pub tag: Option<Language>,
    /// Inside a fence, and whether that was closed.
    pub fenced: Option<bool>,
    pub is_diff: bool,
}

struct Open {
    mark: char,
    length: usize,
    indent: usize,
    tag: Option<Language>,
    is_diff: bool,
}

/// Every fenced block, and between them every run of lines that are not prose, in order.
pub fn blocks(reply: &str) -> Vec<Block> {
    let (mut all, mut lines): (Vec<Block>, Vec<&str>) = Default::default();
    let mut open: Option<Open> = None;
    let mut finish =
        |lines: &mut Vec<&str>, open: &Option<Open>, closed| match (std::mem::take(lines), open) {
            (lines, Some(open)) => all.push(Block {
                text: dedent(&lines),
                tag: open.tag,
                fenced: Some(closed),
                is_diff: open.is_diff,
            }),
            (lines, None) => all.extend(without_prose(&lines).map(|run| Block {
                text: dedent(&run),
                tag: None,
                fenced: None,
                is_diff: false,
            })),
        };
    let mut in_docstring = false;
    let quoted = reply.lines().any(|line| line.starts_with("> ```"));
    for line in reply.lines() {
        let line =
            line.strip_prefix("> ").or(line.strip_prefix('>')).filter(|_| quoted).unwrap_or(line);
        let line = WRAPPERS.iter().fold(line, |line, (open, close)| {
            line.trim_start_matches(open).trim_end_matches(close)
        });
        let indent = line.len() - line.trim_start().len();
        let fence = fence(line)
            .filter(|_| !(in_docstring && indent > open.as_ref().map_or(0, |open| open.indent)));
        match (fence, &open) {
            (Some((before, new, "")), Some(old))
                if new.mark == old.mark && new.length >= old.length =>
            {
                lines.extend(Some(before).filter(|code| !code.trim().is_empty()));
                finish(&mut lines, &open, true);
                (open, in_docstring) = (None, false);
            }
            // A fence with a tag always opens a block, even if the last was left open.
            (Some((before, new, info)), _)
                if open.as_ref().is_none_or(|old| !info.is_empty() && new.length >= old.length) =>
            {
                lines.push(before);
                finish(&mut lines, &open, false);
                // The code may start on the fence's own line.
                let after_tag =
                    info.split_once(' ').map(|(_, rest)| rest).filter(|_| new.tag.is_some());
                lines.extend(after_tag.filter(|rest| {
                    rest.starts_with('#')
                        || STARTS_CODE
                            .split_whitespace()
                            .any(|word| rest.split(' ').next() == Some(word))
                }));
                (open, in_docstring) = (Some(Open { indent, ..new }), false);
            }
            _ => {
                in_docstring ^=
                    (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
                lines.push(line);
            }
        }
    }
    finish(&mut lines, &open, false);
    all
}

/// What stands before a fence on its line, the fence, and what follows it.
fn fence(line: &str) -> Option<(&str, Open, &str)> {
    let at = line.find("```").or(line
        .trim_start()
        .starts_with("~~~")
        .then(|| line.find('~'))
        .flatten())?;
    let (before, rest) = line.split_at(at);
    let mark = rest.chars().next()?;
    let info = rest.trim_start_matches(mark);
    let in_a_comment = before.starts_with(" * ")
        || ["//", "# "].iter().any(|start| before.trim_start().starts_with(start));
    let inline = info.contains(mark) || info.contains('"') && !before.trim().is_empty();
    let tag = info
        .trim()
        .trim_start_matches(['{', '.'])
        .split([' ', ',', ':', '}'])
        .next()
        .and_then(Language::named);
    let open = Open {
        mark,
        length: rest.len() - info.len(),
        indent: 0,
        is_diff: matches!(info.trim(), "diff" | "patch"),
        tag: tag.filter(|tag| Language::SOURCE.contains(tag)),
    };
    (!in_a_comment && !inline).then_some((before, open, info.trim()))
}

/// The runs of lines between the lines of prose.
fn without_prose<'a>(lines: &[&'a str]) -> impl Iterator<Item = Vec<&'a str>> {
    let mut runs = vec![Vec::new()];
    let mut closer: Option<&str> = None;
    // In Python a heading is a comment, and a comment may look like a heading.
    let is_python = lines.iter().any(|line| line.contains("def solve"));
    for &line in lines {
        match runs.last_mut() {
            Some(run)
                if closer.is_some() || (is_python && line.starts_with('#')) || !is_prose(line) =>
            {
                run.push(line)
            }
            _ => {
                runs.push(Vec::new());
                continue;
            }
        }
        // Comments and strings that span lines may hold any prose.
        closer = match closer {
            Some(end) => (line.matches(end).count() % 2 == 0).then_some(end),
            None if line.rfind("/*") > line.rfind("*/") => Some("*/"),
            None => {
                ["\"\"\"", "'''"].into_iter().find(|quotes| line.matches(quotes).count() % 2 == 1)
            }
        };
    }
    runs.into_iter()
}

fn is_prose(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let Some(first) = words.first().filter(|_| !line.starts_with(char::is_whitespace)) else {
        return false;
    };
    let plain = |word: &&str| {
        let word = word.trim_end_matches([',', '.', ':', '!', '?']);
        word.starts_with('`')
            || (!word.is_empty() && word.chars().all(|c| c.is_alphabetic() || "'’-".contains(c)))
    };
    let markup =
        ["**", "- ", "> ", "`", "---", "## ", "### "].iter().any(|start| line.starts_with(start))
            || (first.ends_with('.') && first.starts_with(|c: char| c.is_ascii_digit()))
            || (line.starts_with('<') && line.trim_end().ends_with('>'));
    let is_code =
        STARTS_CODE.split_whitespace().any(|keyword| keyword == first.trim_end_matches(':'))
            || line.trim_end().ends_with([';', '{', '(', '\\'])
            || (first.ends_with(':') && words.get(2) == Some(&"="));
    let sentence = !is_code
        && words.iter().take(2).all(plain)
        && (words.len() >= 2 || line.trim_end().ends_with(['.', ':', '!']));
    let starts_one = first.starts_with(char::is_uppercase)
        && plain(first)
        && words.len() > 3
        && line.trim_end().ends_with(['.', ':']);
    let is_statement = line.contains('=') || line.trim_end().ends_with([';', '{']);
    let is_label = first.starts_with(char::is_uppercase) && first.ends_with(':') && plain(first);
    markup
        || sentence
        || starts_one
        || (!is_statement && (is_label || !line.starts_with(|c: char| c.is_ascii())))
}

fn dedent(lines: &[&str]) -> String {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    lines.iter().flat_map(|line| [line.get(margin..).unwrap_or_default(), "\n"]).collect()
}
