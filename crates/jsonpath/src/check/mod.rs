//! Finds, without a document, the queries that can never deliver a number.
//!
//! It errs towards accepting: whatever is unknown is assumed to turn out well.

mod outcome;

use self::outcome::{Kinds, Outcome};
use crate::error::{ExtractError, QueryError, QueryErrorKind, Quoted};
use crate::eval::{self, Budget, Kind, Value, zero_step};
use crate::tree::{Expr, Operand, Operation, Path, Selector, Slice, Step, spell};
use crate::vocabulary::Operator;

type Result<T> = std::result::Result<T, QueryError>;

/// Only strings cost anything to fold. A query that needs more could hide a crash, and is refused.
const FOLDING_BUDGET_PER_BYTE: usize = 8;

/// Refuses a hopeless query. One that works although a path in it never matches, such as
/// `length($.a[0:3:0])`, is accepted, and that path's error is returned.
pub(crate) fn check(expr: &Expr, text: &str) -> Result<Option<QueryError>> {
    let budget = Budget::new(FOLDING_BUDGET_PER_BYTE * text.len());
    let mut checker = Checker { text, budget, dead_path: None, applied: Vec::new() };
    let verdict = checker.expr(expr).and_then(|outcome| require_number(&outcome, text));
    match (verdict, checker.dead_path) {
        (Ok(()), dead_path) => Ok(dead_path),
        (Err(error), Some(cause)) if error.kind() == QueryErrorKind::NeverMatches => Err(cause),
        (Err(error), _) => Err(error),
    }
}

fn require_number(outcome: &Outcome<'_>, text: &str) -> Result<()> {
    let kinds = outcome.kinds();
    if kinds.contains(Kind::Number) || kinds.contains(Kind::Array) {
        return Ok(());
    }
    let names: Vec<_> = kinds.iter().map(Kind::name).collect();
    Err(QueryError::new(
        QueryErrorKind::NeverMatches,
        format!("{} always yields {}, not a number", Quoted(text), names.join(" or ")),
        "compute a number, and leave comparisons to the HPA's target",
    ))
}

struct Checker<'a> {
    text: &'a str,
    budget: Budget,
    /// Why the first path that can never match cannot.
    dead_path: Option<QueryError>,
    /// What each operator made of two unknown operands, which takes up to 49 trials to find.
    applied: Vec<((&'static str, Kinds, Kinds), Kinds)>,
}

impl<'a> Checker<'a> {
    /// Fails if evaluating `expr` always does.
    fn expr(&mut self, expr: &'a Expr) -> Result<Outcome<'a>> {
        let first = match &expr.first {
            Operand::Literal(literal) => Outcome::Exactly(literal.into()),
            Operand::Path(path) => self.path(path)?,
            Operand::Invalid(error) => return Err(error.clone()),
        };
        expr.operations.iter().try_fold(first, |left, operation| {
            match operation {
                Operation::Call(function) => left.call(*function, &mut self.budget),
                Operation::Binary(operator, right) => {
                    let right = self.expr(right)?;
                    self.apply(left, *operator, right)
                }
            }
            .map_err(|error| self.certain(error))
        })
    }

    fn apply(
        &mut self,
        left: Outcome<'a>,
        operator: Operator,
        right: Outcome<'a>,
    ) -> eval::Result<Outcome<'a>> {
        let (Outcome::AnyOf(lefts), Outcome::AnyOf(rights)) = (&left, &right) else {
            return left.apply(operator, &right, &mut self.budget);
        };
        let case = (operator.symbol, *lefts, *rights);
        if let Some((_, kinds)) = self.applied.iter().find(|(known, _)| *known == case) {
            return Ok(Outcome::AnyOf(*kinds));
        }
        let outcome = left.apply(operator, &right, &mut self.budget)?;
        self.applied.push((case, outcome.kinds()));
        Ok(outcome)
    }

    fn path(&mut self, path: &'a Path) -> Result<Outcome<'a>> {
        let mut dead = unanchored(path);
        for step in &path.steps {
            if let Selector::Invalid(error) = &step.selector {
                return Err(error.clone());
            }
            // A step that fails on every node still succeeds when there are none.
            if dead.is_none() {
                dead = unless_crash(self.step(step))?;
            }
        }
        Ok(match dead {
            Some(cause) => {
                self.dead_path.get_or_insert(cause);
                Outcome::Exactly(Value::Missing)
            }
            None => Outcome::anything(),
        })
    }

    /// Fails if `step` can never select anything.
    fn step(&mut self, step: &'a Step) -> Result<()> {
        let (can_match, help) = match &step.selector {
            Selector::Filter(condition) => {
                let can_hold = match self.expr(condition)? {
                    Outcome::Exactly(value) => value.truth() == Some(true),
                    Outcome::AnyOf(_) => true,
                };
                (can_hold, "test each item, as in [?(@.a > 1)]")
            }
            Selector::Script(script) => {
                self.expr(script)?;
                return Ok(());
            }
            Selector::Slice(slice) => {
                (self.slice(slice)?, "put the start before the end, which is excluded")
            }
            Selector::Keys(keys) => {
                // An invalid index leaves the other keys, and objects, to match.
                for index in keys.iter().filter_map(|key| key.index.as_ref()) {
                    unless_crash(self.expr(index))?;
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        if can_match {
            return Ok(());
        }
        let message = format!("{} never selects anything", Quoted(&step.text));
        Err(QueryError::new(QueryErrorKind::NeverMatches, message, help))
    }

    /// Whether the slice can hold any item.
    fn slice(&mut self, slice: &'a Slice) -> Result<bool> {
        let mut known = |bound: &'a Option<Expr>, default| match bound {
            Some(expr) => self.expr(expr)?.index().map_err(|error| self.certain(error)),
            None => Ok(default),
        };
        match (known(&slice.start, None)?, known(&slice.end, None)?, known(&slice.step, Some(1))?) {
            (_, _, Some(0)) => Err(zero_step()),
            (_, Some(0), Some(1..)) => Ok(false),
            // Bounds that count from opposite ends are ordered only by the array's length.
            (Some(start), Some(end), Some(step)) if (start < 0) == (end < 0) => {
                Ok(if step > 0 { start < end } else { start > end })
            }
            _ => Ok(true),
        }
    }

    /// Restates an error that no document can avoid.
    fn certain(&self, error: ExtractError) -> QueryError {
        let (kind, help) = match error {
            ExtractError::Invalid(error) => return error,
            ExtractError::Panics { .. } => {
                (QueryErrorKind::Panics, "use a number that the operation can handle, such as 10")
            }
            ExtractError::TooMuchWork => {
                let message = format!("{} builds strings that are too long", Quoted(self.text));
                let help = "let the application compute the value";
                return QueryError::new(QueryErrorKind::TooLarge, message, help);
            }
            ExtractError::DivisionByZero => {
                (QueryErrorKind::NeverMatches, "divide by a number other than 0")
            }
            _ => (QueryErrorKind::NeverMatches, "give it a value of the type that it needs"),
        };
        QueryError::new(kind, format!("{error} in {}", Quoted(self.text)), help)
    }
}

fn unanchored(path: &Path) -> Option<QueryError> {
    let first = path.steps.first().map(|step| &step.selector);
    (!matches!(first, Some(Selector::Root | Selector::Current))).then(|| {
        QueryError::new(
            QueryErrorKind::NeverMatches,
            "a path that does not start with \"$\" never matches",
            format!("write {:?}", format!("${}", spell(&path.steps))),
        )
    })
}

/// Tolerates an error that only some documents reach, unless reaching it may crash the adapter.
fn unless_crash<T>(result: Result<T>) -> Result<Option<QueryError>> {
    match result {
        Err(error) if matches!(error.kind(), QueryErrorKind::Panics | QueryErrorKind::TooLarge) => {
            Err(error)
        }
        other => Ok(other.err()),
    }
}
