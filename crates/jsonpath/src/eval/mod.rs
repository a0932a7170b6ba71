//! Evaluates a [tree](crate::tree) against a document.

mod budget;
pub(crate) mod function;
pub(crate) mod math;
mod node;
pub(crate) mod operator;
mod select;
mod value;

pub(crate) use budget::Budget;
pub(crate) use node::Node;
pub(crate) use select::zero_step;
pub(crate) use value::{Kind, Value};

use crate::aggregator::Aggregator;
use crate::error::ExtractError;
use crate::tree::{Expr, Operand, Operation};

pub(crate) type Result<T> = std::result::Result<T, ExtractError>;

/// Bounds both time and memory. See [`Budget`] for the unit.
const WORK_BUDGET: usize = 2_000_000;

/// The number that the adapter gets from `document`.
pub(crate) fn extract(
    expr: &Expr,
    document: &serde_json::Value,
    aggregator: Option<Aggregator>,
) -> Result<f64> {
    let root = Node::from(Value::from(document));
    let mut evaluator = Evaluator {
        root: root.clone(),
        budget: Budget::new(WORK_BUDGET),
        patterns: operator::Patterns::default(),
    };
    let result = evaluator.evaluate(expr, &root)?;

    let number = |node: &Node<'_>| match node.value {
        Value::Number(number) => Ok(number),
        // The adapter drops the error from reading it.
        Value::UnreadableZero => Ok(0.0),
        _ => Err(node
            .no_match()
            .unwrap_or(ExtractError::NotANumber { found: node.value.kind().name() })),
    };
    if result.value.kind() != Kind::Array {
        return number(&result);
    }
    let length = result.value.size();
    let aggregator = aggregator.ok_or(ExtractError::NeedsAggregator { length })?;
    let numbers =
        result.children(&mut evaluator.budget)?.iter().map(number).collect::<Result<Vec<_>>>()?;
    Ok(aggregator.apply(&numbers))
}

struct Evaluator<'a> {
    root: Node<'a>,
    budget: Budget,
    patterns: operator::Patterns,
}

impl<'a> Evaluator<'a> {
    /// Evaluates `expr` with `current` as `@`. Nothing short-circuits, as in the adapter.
    fn evaluate(&mut self, expr: &'a Expr, current: &Node<'a>) -> Result<Node<'a>> {
        self.budget.spend(1 + expr.operations.len())?;
        let first = match &expr.first {
            Operand::Literal(literal) => Value::from(literal).into(),
            Operand::Path(path) => self.follow(path, current)?,
            Operand::Invalid(error) => return Err(error.clone().into()),
        };
        expr.operations.iter().try_fold(first, |left, operation| match operation {
            Operation::Call(callee) => function::call(*callee, &left, &mut self.budget),
            Operation::Binary(infix, right) => {
                let right = self.evaluate(right, current)?;
                operator::apply(*infix, &left, &right, &mut self.budget, &mut self.patterns)
                    .map(Node::from)
            }
        })
    }
}
