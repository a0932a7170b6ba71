//! `--fix`, `--unsafe-fixes` and `--diff`.

use std::{
    collections::HashSet,
    io::{self, IsTerminal, Write},
    path::Path,
};

use scaling_analysis::lint::{FixedFile, Linter, Report};
use scaling_rules::Safety;
use scaling_types::text::{plural, printable};
use similar::TextDiff;

use crate::{
    error::{Error, Exit, Result},
    output,
    source::{Source, files},
};

/// A line with one of these may hold a secret, so no patch shows it for mere context.
const SECRET_WORDS: [&str; 5] = ["token", "password", "secret", "key=", "@"];
const CONTEXT_LINES: usize = 3;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").multiple(true))]
pub(super) struct FixArgs {
    /// Apply the safe fixes to the files, and report what is left
    #[arg(long, group = "fixing", conflicts_with = "write_baseline")]
    pub fix: bool,
    /// With --fix or --diff, also the fixes that change what is served
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Print the fixes as a patch, and write nothing
    #[arg(long, group = "fixing", conflicts_with_all = ["write_baseline", "output"])]
    pub diff: bool,
}

impl FixArgs {
    pub fn require_files(&self, source: &Source) -> Result<()> {
        let is_stream = |root: &files::Root| {
            files::is_stdin(&root.path)
                || root.path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
        };
        match source {
            _ if !self.fix && !self.diff => Ok(()),
            Source::Files { files, .. } if !files.roots.iter().any(is_stream) => Ok(()),
            _ => Err(Error::new(
                "only files can be fixed, not a stream or a cluster; name them with -f",
            )),
        }
    }

    /// Writes the fixes if `--fix` asks for that. Returns whether a file has changed.
    pub fn write(&self, report: &Report, linter: &Linter<'_>) -> Result<bool> {
        let fixed = if self.fix { self.fixed_files(report, linter) } else { Vec::new() };
        for file in &fixed {
            files::replace(Path::new(file.name), file.before, &file.after)
                .map_err(|error| Error::new(format!("cannot fix {}: {error}", file.name)))?;
            tell(file, "fixed");
        }
        Ok(!fixed.is_empty())
    }

    /// Prints the patch. It fails if there is one, or if the report does.
    pub fn print_patch(&self, report: &Report, linter: &Linter<'_>, strict: bool) -> Result<Exit> {
        let fixed = self.fixed_files(report, linter);
        fixed.iter().for_each(|file| tell(file, "would fix"));
        output::notes(report.notes.iter().chain([report.summary().as_str()]));
        let printed = output::print(|out| fixed.iter().try_for_each(|file| write_patch(out, file)));
        Exit::failed_if(!fixed.is_empty() || !report.passes(strict)).after(printed)
    }

    /// Says which of the findings have a fix that was not applied, and why.
    pub fn add_notes(&self, report: &mut Report) {
        if !self.fix {
            return;
        }
        let (safe, other) = (report.fixable(Safety::Safe), report.fixable(Safety::Unsafe));
        let wanted =
            report.findings.iter().filter(|it| it.fix.is_some_and(|it| it <= self.limit())).count();
        let held = if self.unsafe_fixes { safe + other } else { safe };
        let findings = |count| plural(count, "finding");
        report.notes.extend((wanted > held).then(|| {
            format!(
                "did not fix {} in rendered output; fix the source files with -R -f",
                findings(wanted - held)
            )
        }));
        report.notes.extend((held > 0).then(|| {
            format!(
                "did not fix {} whose fix would bring up another, change other uses of an anchor, or has no exact place",
                findings(held)
            )
        }));
        report.notes.extend((other > 0 && !self.unsafe_fixes).then(|| {
            format!("--unsafe-fixes has a fix for {}; see it with --diff", findings(other))
        }));
    }

    fn limit(&self) -> Safety {
        if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe }
    }

    /// Each file once, although links may give it several names.
    fn fixed_files<'a>(&self, report: &'a Report, linter: &Linter<'_>) -> Vec<FixedFile<'a>> {
        let mut fixed = output::working("fixing", || report.fixed_files(linter, self.limit()));
        let mut seen = HashSet::new();
        fixed
            .retain(|file| std::fs::canonicalize(file.name).map_or(true, |path| seen.insert(path)));
        fixed
    }
}

/// Counts a file's fixes, and says what each unsafe one changes.
fn tell(file: &FixedFile<'_>, verb: &str) {
    let mut lines =
        vec![format!("{verb} {} in {}", plural(file.findings.len(), "finding"), file.name)];
    lines.extend(file.findings.iter().filter_map(|finding| {
        let (effect, what) = (finding.fix()?.effect()?, finding.help.lines().next()?);
        // The other way out that advice may name was not taken.
        let what = what.split(", or ").next()?.trim_end_matches(" with these:");
        Some(format!(
            "unsafe fix of {} at {}: {what}; then {effect}",
            finding.rule.id, finding.field
        ))
    }));
    lines.extend(file.may_break_patches().then(|| {
        format!(
            "a kustomize patch may count on the old index of an entry or name of a key in {}; check each overlay with `kubectl scaling diff -k DIR --base-ref HEAD`",
            file.name
        )
    }));
    output::notes(lines.iter().map(String::as_str));
}

fn write_patch(out: &mut dyn Write, file: &FixedFile<'_>) -> io::Result<()> {
    let mark = if files::has_utf8_mark(Path::new(file.name)) { "\u{feff}" } else { "" };
    let (before, after) = (format!("{mark}{}", file.before), format!("{mark}{}", file.after));
    let diff = TextDiff::from_lines(&before, &after);
    let name = printable(file.name.trim_start_matches("./").trim_start_matches('/'));
    let patch = |context| {
        let (old, new) = (format!("a/{name}"), format!("b/{name}"));
        diff.unified_diff().context_radius(context).header(&old, &new).to_string()
    };
    let shows_secret = |patch: &String| {
        let mut context = patch.lines().filter(|line| line.starts_with(' ')).map(str::to_lowercase);
        context.any(|line| SECRET_WORDS.iter().any(|word| line.contains(word)))
    };
    let patch = (1..=CONTEXT_LINES)
        .rev()
        .map(patch)
        .find(|it| !shows_secret(it))
        .unwrap_or_else(|| patch(0));
    if io::stdout().is_terminal() {
        return patch.lines().try_for_each(|line| writeln!(out, "{}", printable(line)));
    }
    out.write_all(patch.as_bytes())
}
