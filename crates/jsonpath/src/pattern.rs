//! Rewrites a regular expression from Go's syntax into that of the `regex` crate.
//!
//! It takes one pass and compiles nothing, and it refuses only what Go certainly refuses.

use crate::error::QueryError;

type Result<T> = std::result::Result<T, &'static str>;

pub(crate) fn translate(pattern: &str) -> std::result::Result<String, QueryError> {
    let translator = Translator { rest: pattern, output: String::new() };
    translator.run().map_err(|problem| {
        let help = "use RE2 syntax, in which .* stands for any text";
        QueryError::syntax(format_args!("{problem} in the regular expression"), pattern, help)
    })
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
}

impl<'a> Translator<'a> {
    fn run(mut self) -> Result<String> {
        let mut open_groups = 0_usize;
        let mut can_repeat = false;
        loop {
            if let Some(repetition) = self.repetition() {
                if !can_repeat {
                    return Err("nothing to repeat");
                }
                self.output.push_str(repetition);
                self.copy("?");
                can_repeat = false;
                continue;
            }
            let Some(c) = self.next() else { break };
            match c {
                '(' if ["?=", "?!", "?<=", "?<!"]
                    .iter()
                    .any(|look| self.rest.starts_with(look)) =>
                {
                    return Err("look-around");
                }
                '(' => {
                    open_groups += 1;
                    self.output.push(c);
                    self.copy("?");
                }
                ')' => {
                    open_groups = open_groups.checked_sub(1).ok_or("unmatched \")\"")?;
                    self.output.push(c);
                }
                '[' => self.class()?,
                '\\' => self.escape()?,
                '{' => self.literal(c),
                _ => self.output.push(c),
            }
            can_repeat = !matches!(c, '(' | '|');
        }
        if open_groups > 0 { Err("unclosed \"(\"") } else { Ok(self.output) }
    }

    /// Consumes `*`, `+`, `?`, `{n}`, `{n,}` or `{n,m}`. To Go, any other brace is a literal.
    fn repetition(&mut self) -> Option<&'a str> {
        fn after_count(text: &str) -> Option<&str> {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            text.strip_prefix('0').or((rest.len() < text.len()).then_some(rest))
        }

        let rest = self.rest.strip_prefix(['*', '+', '?']).or_else(|| {
            let after_min = after_count(self.rest.strip_prefix('{')?)?;
            let after_max = after_min.strip_prefix(',').map(|max| after_count(max).unwrap_or(max));
            after_max.unwrap_or(after_min).strip_prefix('}')
        })?;
        let repetition = self.rest.strip_suffix(rest)?;
        self.rest = rest;
        Some(repetition)
    }

    /// Go has no nested classes or set operations, so their symbols become literals.
    fn class(&mut self) -> Result<()> {
        self.output.push('[');
        self.copy("^");
        let mut is_first = true;
        while is_first || !self.copy("]") {
            is_first = false;
            if let Some(name) = self.enclosed("[:", ":]") {
                self.output.extend(["[:", name, ":]"]);
                continue;
            }
            let is_set = ["\\d", "\\D", "\\s", "\\S", "\\w", "\\W", "\\p", "\\P"]
                .iter()
                .any(|set| self.rest.starts_with(set));
            self.class_member()?;
            if !is_set && !self.rest.starts_with("-]") && self.copy("-") {
                self.class_member()?;
            }
        }
        Ok(())
    }

    fn class_member(&mut self) -> Result<()> {
        match self.next().ok_or("unclosed \"[\"")? {
            '\\' => self.escape()?,
            c => self.literal(c),
        }
        Ok(())
    }

    /// Go's Perl classes and word boundaries know only ASCII.
    fn escape(&mut self) -> Result<()> {
        match self.next().ok_or("trailing backslash")? {
            'd' => self.output.push_str("[0-9]"),
            'D' => self.output.push_str("[^0-9]"),
            's' => self.output.push_str(r"[\t\n\f\r ]"),
            'S' => self.output.push_str(r"[^\t\n\f\r ]"),
            'w' => self.output.push_str("[0-9A-Za-z_]"),
            'W' => self.output.push_str("[^0-9A-Za-z_]"),
            'b' => self.output.push_str(r"(?-u:\b)"),
            'B' => self.output.push_str(r"(?-u:\B)"),
            'Q' => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                self.rest = rest;
                self.output.push_str(&regex::escape(quoted));
            }
            '1'..='7' if !self.rest.starts_with(|c: char| c.is_digit(8)) => {
                return Err("back-reference");
            }
            c @ ('p' | 'P' | 'x') => {
                self.output.extend(['\\', c]);
                if let Some(argument) = self.enclosed("{", "}") {
                    self.output.extend(["{", argument, "}"]);
                }
            }
            c @ ('0'..='7' | 'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'A' | 'z') => {
                self.output.extend(['\\', c])
            }
            c if c.is_ascii_alphanumeric() => return Err("unknown escape"),
            c => self.literal(c),
        }
        Ok(())
    }

    fn literal(&mut self, c: char) {
        self.output.push_str(&regex::escape(c.encode_utf8(&mut [0; 4])));
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next()?;
        self.rest = chars.as_str();
        Some(c)
    }

    /// Moves `text` to the output if it comes next.
    fn copy(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = rest;
        self.output.push_str(text);
        true
    }

    /// Consumes a name between delimiters, if one comes next.
    fn enclosed(&mut self, open: &str, close: &str) -> Option<&'a str> {
        let inner = self.rest.strip_prefix(open)?;
        let (name, rest) =
            inner.split_at(inner.find(|c: char| !c.is_ascii_alphanumeric() && !"^_ ".contains(c))?);
        self.rest = rest.strip_prefix(close)?;
        Some(name)
    }
}
