//! Checks a matcher's regular expression against Go's syntax, without compiling it.
//!
//! The `regex` crates have another syntax, which refuses `[\w-.]` and `a{`. Three faults pass here:
//! an unknown class name, a size past Go's limits, and nested counts whose product is over 1000.

const MAX_COUNT: u32 = 1000;

type Fault = &'static str;

/// Whether the parts of a group that have been read match the empty string.
struct Group {
    earlier_branch: bool,
    earlier_items: bool,
    /// `None` at the start of a branch.
    last_item: Option<bool>,
}

impl Group {
    const NEW: Self = Self { earlier_branch: false, earlier_items: true, last_item: None };

    fn push(&mut self, matches_empty: bool) {
        self.earlier_items &= self.last_item.replace(matches_empty).unwrap_or(true);
    }

    fn matches_empty(&self) -> bool {
        self.earlier_branch || (self.earlier_items && self.last_item.unwrap_or(true))
    }
}

/// Whether a pattern matches the empty string, or what is wrong with it.
pub fn matches_empty(pattern: &str) -> Result<bool, Fault> {
    let mut pattern = Pattern(pattern);
    let (mut group, mut outer_groups, mut after_repetition) = (Group::NEW, Vec::new(), false);
    loop {
        if let Some(minimum) = pattern.repetition()? {
            if after_repetition {
                return Err("repeats a repetition");
            }
            *group.last_item.as_mut().ok_or("has nothing before a *, +, ? or count")? |=
                minimum == 0;
            pattern.eat("?");
            after_repetition = true;
            continue;
        }
        after_repetition = false;
        match pattern.next() {
            None if outer_groups.is_empty() => return Ok(group.matches_empty()),
            None => return Err("lacks a )"),
            Some('(') => {
                if pattern.opens_group()? {
                    outer_groups.push(std::mem::replace(&mut group, Group::NEW));
                }
            }
            Some(')') => {
                let matches_empty = group.matches_empty();
                group = outer_groups.pop().ok_or("lacks a (")?;
                group.push(matches_empty);
            }
            Some('|') => group = Group { earlier_branch: group.matches_empty(), ..Group::NEW },
            Some('[') => pattern.class().map(|()| group.push(false))?,
            Some('\\') if pattern.eat("Q") => {
                let (quoted, rest) = pattern.0.split_once("\\E").unwrap_or((pattern.0, ""));
                quoted.chars().for_each(|_| group.push(false));
                pattern.0 = rest;
            }
            Some('\\') if ["A", "z", "B"].iter().any(|name| pattern.eat(name)) => group.push(true),
            Some('\\') if pattern.eat("b") => group.push(false),
            Some('\\') => pattern.escape().map(|_| group.push(false))?,
            Some(c) => group.push(c == '^' || c == '$'),
        }
    }
}

/// What is left to read.
struct Pattern<'a>(&'a str);

impl<'a> Pattern<'a> {
    fn next(&mut self) -> Option<char> {
        let c = self.0.chars().next()?;
        self.0 = &self.0[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        taken
    }

    /// Reads a repetition if one is next, and returns its minimum.
    fn repetition(&mut self) -> Result<Option<u32>, Fault> {
        let mut ahead = Pattern(self.0);
        let counts = match ahead.next() {
            Some('*' | '?') => Some((0, 0)),
            Some('+') => Some((1, 1)),
            Some('{') => ahead.counts(),
            _ => None,
        };
        let Some((minimum, maximum)) = counts else { return Ok(None) };
        if minimum > maximum || maximum > MAX_COUNT {
            return Err("has a count over 1000, or counts in the wrong order");
        }
        *self = ahead;
        Ok(Some(minimum))
    }

    /// The counts after a `{`, or `None` if the brace stands for itself.
    fn counts(&mut self) -> Option<(u32, u32)> {
        let minimum = self.count()?;
        let maximum =
            if self.eat(",") && !self.0.starts_with('}') { self.count()? } else { minimum };
        self.eat("}").then_some((minimum, maximum))
    }

    fn count(&mut self) -> Option<u32> {
        match self.take_while(|c| c.is_ascii_digit()) {
            "0" => Some(0),
            digits if digits.is_empty() || digits.starts_with('0') => None,
            digits => Some(digits.parse().unwrap_or(u32::MAX)),
        }
    }

    /// Reads what follows a `(`. Returns false for one that only sets flags, such as `(?i)`.
    fn opens_group(&mut self) -> Result<bool, Fault> {
        const UNKNOWN: Fault = "has a (? that RE2 lacks, such as a lookahead";
        if self.eat("?P<") || self.eat("?<") {
            let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
            return (!name.is_empty() && self.eat(">")).then_some(true).ok_or(UNKNOWN);
        }
        if !self.eat("?") {
            return Ok(true);
        }
        let is_flag = |c| "imsU".contains(c);
        self.take_while(is_flag);
        if self.eat("-") && self.take_while(is_flag).is_empty() {
            return Err(UNKNOWN);
        }
        self.next().filter(|&c| c == ':' || c == ')').map(|c| c == ':').ok_or(UNKNOWN)
    }

    /// Reads what follows a `[`. A `]` that comes first stands for itself.
    fn class(&mut self) -> Result<(), Fault> {
        self.eat("^");
        loop {
            if let Some(low) = self.class_item()?
                && !self.0.starts_with("-]")
                && self.eat("-")
                && self.class_character()?.is_none_or(|high| high < low)
            {
                return Err("has an invalid range of characters");
            }
            if self.eat("]") {
                return Ok(());
            }
        }
    }

    fn class_item(&mut self) -> Result<Option<u32>, Fault> {
        let mut named = Pattern(self.0);
        if named.eat("[:") {
            named.take_while(|c| c.is_ascii_lowercase() || c == '^');
            if named.eat(":]") {
                *self = named;
                return Ok(None);
            }
        }
        self.class_character()
    }

    fn class_character(&mut self) -> Result<Option<u32>, Fault> {
        match self.next().ok_or("lacks a ]")? {
            '\\' => self.escape(),
            c => Ok(Some(c.into())),
        }
    }

    /// Reads what follows a backslash: a character's code, or `None` for a class such as `\d`.
    fn escape(&mut self) -> Result<Option<u32>, Fault> {
        let code = match self.next().ok_or("ends in a backslash")? {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(None),
            'p' | 'P' if self.eat("{") => {
                self.take_while(|c| c != '}');
                return self.eat("}").then_some(None).ok_or("lacks a }");
            }
            'p' | 'P' => return self.next().map(|_| None).ok_or("lacks a class name"),
            'x' if self.eat("{") => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                code.ok().filter(|&code| code <= char::MAX.into() && self.eat("}"))
            }
            'x' => self.digit(16).zip(self.digit(16)).map(|(high, low)| high * 16 + low),
            // A single digit other than 0 would be a backreference.
            first @ '0'..='7' if first == '0' || self.0.starts_with(|c: char| c.is_digit(8)) => {
                let digits = [first.to_digit(8), self.digit(8), self.digit(8)];
                digits.into_iter().flatten().reduce(|code, digit| code * 8 + digit)
            }
            'a' => Some(0x07),
            'f' => Some(0x0c),
            'n' => Some(0x0a),
            'r' => Some(0x0d),
            't' => Some(0x09),
            'v' => Some(0x0b),
            c => (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c.into()),
        };
        code.map(Some).ok_or("has an escape that RE2 lacks")
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.0.chars().next()?.to_digit(radix)?;
        self.next();
        Some(digit)
    }
}
