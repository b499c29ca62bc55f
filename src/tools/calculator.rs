//! Arithmetic, which models do badly. They repeat whatever we return as fact, so we show only
//! digits that are right. evalexpr parses; we do the sums, because its `7/2` is 3.

use crate::{Result, Tool, Value, json, tool::text_arg};
use evalexpr::{Node, Operator};

const HELP: &str = "Use + - * / ^ % (remainder), brackets, pi, e, sqrt, abs, round, floor, ceil, \
    min, max, pow, exp, ln, log10, log2, sin, cos, tan (radians). Up to 1000 bytes.";

pub struct Calculator;

impl Tool for Calculator {
    fn spec(&self) -> Value {
        json!({"name": "calculator", "description": "Evaluate arithmetic, such as (12+8)*3.",
            "parameters": {"type": "object", "required": ["expression"], "properties": {
                "expression": {"type": "string", "description": HELP}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let (value, doubt) = evaluate(&parse(&text_arg(args, "expression")?)?)?;
        // Keep the digits that the doubt cannot reach. `sin(pi)` has none, but is plainly zero.
        let digits = (value.abs() / doubt).log10().clamp(0.0, 15.0) as usize;
        let shown: f64 = format!("{value:.*e}", digits.saturating_sub(1)).parse()?;
        match digits {
            0 if doubt < 1e-6 => Ok("0".to_string()),
            0 => Err("no digit of the result is certain. Use smaller numbers".into()),
            // Written in full, a long number would end in zeros that look exact.
            _ if (1e-9..10_f64.powi(digits as i32)).contains(&value.abs()) => Ok(shown.to_string()),
            _ => Ok(format!("{shown:e}")),
        }
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// Rewrites what people type into what evalexpr reads, and refuses what has two meanings.
fn parse(text: &str) -> Result<Node> {
    // Thousands of nested brackets would overflow the stack.
    if text.len() > 1000 {
        return Err("the expression is over 1000 bytes long".into());
    }
    let text = text.to_lowercase().replace("**", "^").replace("math.", "").replace('×', "*");
    let text = text.replace('÷', "/").replace('−', "-").replace('（', "(").replace('）', ")");
    // evalexpr would take `1,000` for a list, `7//2` for a comment, and `15%` for half a remainder.
    if let Some(part) = regex::Regex::new(r"\d,\d{3}\b|/[/*]|%\s*([-+*/)]|$)")?.find(&text) {
        let advice = "no comma inside a number, a space after other commas, 0.15 for 15%, no //";
        return Err(format!("`{}` is unclear: write {advice}", part.as_str()).into());
    }
    // evalexpr has no plus sign, as in `+8`, so drop those.
    let unsigned = regex::Regex::new(r"(^|[-+*/^(,])\s*\+")?.replace_all(&text, "$1");
    Ok(evalexpr::build_operator_tree(&unsigned)?)
}

/// Returns a value and its doubt: how far rounding may have carried it from the truth.
fn evaluate(node: &Node) -> Result<(f64, f64)> {
    // The parser wraps a function's arguments in brackets and then in a tuple.
    let function = matches!(node.operator(), Operator::FunctionIdentifier { .. });
    let children = match node.children() {
        [call] if function && has(call, Operator::Tuple) => call.children()[0].children(),
        children => children,
    };
    let results = children.iter().map(evaluate);
    let (inputs, doubts): (Vec<f64>, Vec<f64>) = results.collect::<Result<_>>()?;
    let value = apply(node, &inputs)?;
    // An f64 holds whole numbers of up to 15 digits exactly, and rounds nearly everything else.
    let exact = value.fract() == 0.0 && value.abs() < 1e15 && doubts.iter().all(|d| *d == 0.0);
    let mut doubt = if exact { 0.0 } else { value.abs() * f64::EPSILON };
    // Nudge each input both ways by its own doubt, and see how far the result moves.
    for index in 0..inputs.len() {
        let (mut up, mut down) = (inputs.clone(), inputs.clone());
        (up[index], down[index]) = (up[index] + doubts[index], down[index] - doubts[index]);
        doubt += (apply(node, &up)? - value).abs().max((apply(node, &down)? - value).abs());
    }
    let finite = doubt.is_finite().then_some((value, doubt));
    Ok(finite.ok_or("that divides by zero, is too large, or has no real value")?)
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
