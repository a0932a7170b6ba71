//! The operators, functions and constants of expressions.

use std::f64::consts;

use crate::eval::math;
use crate::tree::Literal;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Operator {
    pub symbol: &'static str,
    pub kind: OperatorKind,
    precedence: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OperatorKind {
    Power,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitClear,
    Add,
    Subtract,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Matches,
    And,
    Or,
}

impl Operator {
    pub const OR: Self = Self::new("||", OperatorKind::Or, 1);

    /// Longer symbols come first, so that the first match is the longest.
    const ALL: [Self; 21] = [
        Self::new("**", OperatorKind::Power, 6),
        Self::new("<<", OperatorKind::ShiftLeft, 5),
        Self::new(">>", OperatorKind::ShiftRight, 5),
        Self::new("&^", OperatorKind::BitClear, 5),
        Self::new("==", OperatorKind::Equal, 3),
        Self::new("!=", OperatorKind::NotEqual, 3),
        Self::new("<=", OperatorKind::LessOrEqual, 3),
        Self::new(">=", OperatorKind::GreaterOrEqual, 3),
        Self::new("=~", OperatorKind::Matches, 3),
        Self::new("&&", OperatorKind::And, 2),
        Self::OR,
        Self::new("*", OperatorKind::Multiply, 5),
        Self::new("/", OperatorKind::Divide, 5),
        Self::new("%", OperatorKind::Remainder, 5),
        Self::new("&", OperatorKind::BitAnd, 5),
        Self::new("+", OperatorKind::Add, 4),
        Self::new("-", OperatorKind::Subtract, 4),
        Self::new("|", OperatorKind::BitOr, 4),
        Self::new("^", OperatorKind::BitXor, 4),
        Self::new("<", OperatorKind::Less, 3),
        Self::new(">", OperatorKind::Greater, 3),
    ];

    const fn new(symbol: &'static str, kind: OperatorKind, precedence: u8) -> Self {
        Self { symbol, kind, precedence }
    }

    /// The operator that `text` starts with.
    pub fn leading(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|operator| text.starts_with(operator.symbol))
    }

    /// Whether `a self b next c` means `(a self b) next c`.
    pub fn binds_before(self, next: Self) -> bool {
        match self.kind {
            // ajson takes anything from `A` to `z` for a function, and `^` lies between them.
            OperatorKind::BitXor => true,
            OperatorKind::Power => next.kind != OperatorKind::Power,
            _ => self.precedence >= next.precedence,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Function {
    pub name: &'static str,
    pub kind: FunctionKind,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum FunctionKind {
    Math(fn(f64) -> f64),
    Is(TypeTest),
    Avg,
    Sum,
    Length,
    Size,
    Factorial,
    Pow10,
    Not,
    Rand,
    RandInt,
    First,
    Last,
    Parent,
    Root,
    Key,
    Base64Decode,
    Base64Encode,
    Base64EncodeUnpadded,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum TypeTest {
    Array,
    Bool,
    Float,
    Int,
    Null,
    Numeric,
    Object,
    String,
    Uint,
}

impl Function {
    /// Looks up a name, ignoring case.
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|&(name, kind)| Self { name, kind })
    }
}

const FUNCTIONS: &[(&str, FunctionKind)] = {
    use FunctionKind::*;
    &[
        ("abs", Math(f64::abs)),
        ("acos", Math(libm::acos)),
        ("acosh", Math(libm::acosh)),
        ("asin", Math(libm::asin)),
        ("asinh", Math(libm::asinh)),
        ("atan", Math(libm::atan)),
        ("atanh", Math(libm::atanh)),
        ("avg", Avg),
        ("b64decode", Base64Decode),
        ("b64encode", Base64Encode),
        ("b64encoden", Base64EncodeUnpadded),
        ("cbrt", Math(libm::cbrt)),
        ("ceil", Math(libm::ceil)),
        ("cos", Math(libm::cos)),
        ("cosh", Math(libm::cosh)),
        ("erf", Math(libm::erf)),
        ("erfc", Math(libm::erfc)),
        ("erfcinv", Math(math::erfcinv)),
        ("erfinv", Math(math::erfinv)),
        ("exp", Math(libm::exp)),
        ("exp2", Math(libm::exp2)),
        ("expm1", Math(libm::expm1)),
        ("factorial", Factorial),
        ("first", First),
        ("floor", Math(libm::floor)),
        ("gamma", Math(libm::tgamma)),
        ("is_array", Is(TypeTest::Array)),
        ("is_bool", Is(TypeTest::Bool)),
        ("is_float", Is(TypeTest::Float)),
        ("is_int", Is(TypeTest::Int)),
        ("is_null", Is(TypeTest::Null)),
        ("is_numeric", Is(TypeTest::Numeric)),
        ("is_object", Is(TypeTest::Object)),
        ("is_string", Is(TypeTest::String)),
        ("is_uint", Is(TypeTest::Uint)),
        ("j0", Math(libm::j0)),
        ("j1", Math(libm::j1)),
        ("key", Key),
        ("last", Last),
        ("length", Length),
        ("log", Math(libm::log)),
        ("log10", Math(math::log10)),
        ("log1p", Math(libm::log1p)),
        ("log2", Math(libm::log2)),
        ("logb", Math(math::logb)),
        ("not", Not),
        ("parent", Parent),
        ("pow10", Pow10),
        ("rand", Rand),
        ("randint", RandInt),
        ("root", Root),
        ("round", Math(libm::round)),
        ("roundtoeven", Math(f64::round_ties_even)),
        ("sin", Math(libm::sin)),
        ("sinh", Math(libm::sinh)),
        ("size", Size),
        ("sqrt", Math(libm::sqrt)),
        ("sum", Sum),
        ("tan", Math(libm::tan)),
        ("tanh", Math(libm::tanh)),
        ("trunc", Math(libm::trunc)),
        ("y0", Math(libm::y0)),
        ("y1", Math(libm::y1)),
    ]
};

/// Looks up a constant, ignoring case.
pub(crate) fn constant(name: &str) -> Option<Literal> {
    Some(match name.to_ascii_lowercase().as_str() {
        "null" => Literal::Null,
        "true" => Literal::Bool(true),
        "false" => Literal::Bool(false),
        "e" => Literal::Number(consts::E),
        "pi" => Literal::Number(consts::PI),
        "phi" => Literal::Number(consts::GOLDEN_RATIO),
        "sqrt2" => Literal::Number(consts::SQRT_2),
        "sqrte" => Literal::Number(1.648_721_270_700_128_2),
        "sqrtpi" => Literal::Number(1.772_453_850_905_516),
        "sqrtphi" => Literal::Number(1.272_019_649_514_069),
        "ln2" => Literal::Number(consts::LN_2),
        "log2e" => Literal::Number(consts::LOG2_E),
        "ln10" => Literal::Number(consts::LN_10),
        "log10e" => Literal::Number(consts::LOG10_E),
        _ => return None,
    })
}
