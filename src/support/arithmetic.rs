//! Arithmetic that shows only the digits that are right.
//!
//! A computer rounds most numbers. So each value travels with an *error bound*:
//! how far rounding may have moved it from the truth. evalexpr parses the text,
//! but we do the sums, because its `7/2` is 3.

use crate::Result;
use evalexpr::{Node, Operator};
use regex::Regex;
use std::sync::LazyLock;

const HELP: &str = "Use only numbers, + - * / ^ % ( ), pi, e, sqrt, abs, round, floor, ceil, min, \
    max, pow, exp, ln, log10, log2, sin, cos, tan. If the numbers are in a file, read it first";

/// evalexpr would take `1,000` for a list, `7//2` for a comment, and `15%` for
/// half a remainder. `LazyLock` compiles a pattern once, at its first use.
static UNCLEAR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9],[0-9]{3}(?-u:\b)|/[/*]|% *([-+*/)]|$)").expect("valid"));

/// evalexpr has no plus sign, as in `+8`.
static PLUS_SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|[-+*/^(,]) *\+").expect("valid"));

pub fn calculate(expression: &str) -> Result<String> {
    let (value, error_bound) = evaluate(&parse(expression)?)?;

    // Keep the digits that the error cannot reach. `sin(pi)` has none, but is zero.
    let digits = (value.abs() / error_bound).log10().clamp(0.0, 15.0) as usize;
    if digits == 0 && error_bound < 1e-6 {
        return Ok("0".to_string());
    }
    if digits == 0 {
        return Err("no digit of the result is certain. Use smaller numbers".into());
    }
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse()?;

    // Written in full, a long number would end in zeros that look exact.
    let fits = value.abs() >= 1e-9 && value.abs() < 10_f64.powi(digits as i32);
    Ok(if fits { rounded.to_string() } else { format!("{rounded:e}") })
}

/// Rewrites what people type into what evalexpr reads. Refuses what has two meanings.
fn parse(text: &str) -> Result<Node> {
    // Thousands of nested brackets would overflow the stack.
    if text.len() > 1000 {
        return Err("the expression is over 1000 bytes long".into());
    }
    let text = text.to_lowercase().replace(char::is_whitespace, " ");
    let text = text.replace("**", "^").replace("math.", "").replace('×', "*").replace('÷', "/");
    let text = text.replace('−', "-").replace('（', "(").replace('）', ")");

    if let Some(part) = UNCLEAR.find(&text) {
        let advice = "no comma inside a number, a space after other commas, 0.15 for 15%, no //";
        return Err(format!("`{}` is unclear: write {advice}", part.as_str()).into());
    }
    let tree = evalexpr::build_operator_tree(&PLUS_SIGN.replace_all(&text, "$1"));
    Ok(tree.map_err(|error| format!("{error} {HELP}"))?)
}

/// Returns a value and its error bound.
fn evaluate(node: &Node) -> Result<(f64, f64)> {
    let mut inputs = Vec::new();
    let mut bounds = Vec::new();
    for operand in operands(node) {
        let (value, error_bound) = evaluate(operand)?;
        inputs.push(value);
        bounds.push(error_bound);
    }
    let value = apply(node, &inputs)?;

    // An f64 holds whole numbers of up to 15 digits exactly, and rounds most others.
    let exact_inputs = bounds.iter().all(|bound| *bound == 0.0);
    let exact = exact_inputs && value.fract() == 0.0 && value.abs() < 1e15;
    let mut error_bound = if exact { 0.0 } else { value.abs() * f64::EPSILON };

    // Move each input both ways by its own bound, and see how far the result moves.
    for (index, bound) in bounds.iter().enumerate() {
        let mut moved = inputs.clone();
        moved[index] = inputs[index] + bound;
        let above = apply(node, &moved)? - value;
        moved[index] = inputs[index] - bound;
        let below = apply(node, &moved)? - value;
        error_bound += f64::max(above.abs(), below.abs());
    }

    if !error_bound.is_finite() {
        return Err("that divides by zero, is too large, or has no real value".into());
    }
    Ok((value, error_bound))
}

/// The parser wraps a function's arguments in brackets, and then in a tuple.
fn operands(node: &Node) -> &[Node] {
    let is_function = matches!(node.operator(), Operator::FunctionIdentifier { .. });
    match node.children() {
        [brackets] if is_function && has(brackets, Operator::Tuple) => {
            brackets.children()[0].children()
        }
        children => children,
    }
}

/// Whether `node` has a child made by `operator`.
fn has(node: &Node, operator: Operator) -> bool {
    node.children().iter().any(|child| *child.operator() == operator)
}

/// One operation. evalexpr prints a node as its symbol, its name or its number.
fn apply(node: &Node, inputs: &[f64]) -> Result<f64> {
    // 4.35*100 is stored as 434.99999999999994, which must not be rounded down.
    let tidy = |x: f64| format!("{x:.14e}").parse().unwrap_or(x);
    let name = node.operator().to_string();
    let unknown = format!("cannot use `{}` here. {HELP}", name.trim());

    Ok(match (name.trim(), inputs) {
        ("^", _) if has(node, Operator::Exp) => return Err("add brackets to a^b^c".into()),
        ("", [x]) => *x, // brackets
        ("+", [x, y]) => x + y,
        ("-", [x, y]) => x - y,
        ("-", [x]) => -x,
        ("*", [x, y]) => x * y,
        ("/", [x, y]) => x / y,
        ("%", [x, y]) if x.abs() < 1e15 => x - y * (x / y).floor(), // needs every digit of x
        ("^" | "pow", [x, y]) => x.powf(*y),
        ("pi", []) => std::f64::consts::PI,
        ("e", []) => std::f64::consts::E,
        ("round", [x]) => tidy(*x).round(),
        ("round", [x, places]) => tidy(x * 10_f64.powf(*places)).round() / 10_f64.powf(*places),
        ("floor", [x]) => tidy(*x).floor(),
        ("ceil", [x]) => tidy(*x).ceil(),
        ("min", [x, rest @ ..]) => rest.iter().copied().fold(*x, f64::min),
        ("max", [x, rest @ ..]) => rest.iter().copied().fold(*x, f64::max),
        // evalexpr has the rest: sqrt, abs, exp, ln, log10, sin and so on.
        (name, [x]) => evalexpr::eval_number(&format!("math::{name}({x:e})")).or(Err(unknown))?,
        (number, _) => number.parse().or(Err(unknown))?,
    })
}
