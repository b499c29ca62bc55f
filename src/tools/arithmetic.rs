//! Arithmetic that shows only the digits that are right.
//!
//! A computer rounds most numbers. So each value travels with its *doubt*: how far
//! rounding may have moved it from the truth. evalexpr parses the text, but we do
//! the sums, because its `7/2` is 3.

use crate::Result;
use evalexpr::{Node, Operator};
use regex::Regex;

const HELP: &str = "Use only numbers, + - * / ^ % ( ), pi, e, sum, sqrt, abs, round, floor, ceil, \
    min, max, pow, exp, ln, log10, log2, sin, cos, tan. If the numbers are in a file, read it";

/// evalexpr would take `1,000` for a list, `7//2` for a comment, and `15%` for half a remainder.
const UNCLEAR: &str = r"[0-9],[0-9]{3}(?-u:\b)|/[/*]|% *([-+*/)]|$)";

/// A value, and its doubt.
type Number = (f64, f64);

/// The result as text, or an error that tells the model what to change.
pub fn calculate(expression: &str) -> Result<String> {
    let (value, doubt) = evaluate(&parse(expression)?)?;

    // Keep the digits that the doubt cannot reach. `sin(pi)` has none, but is zero.
    let digits = (value.abs() / doubt).log10().clamp(0.0, 15.0) as usize;
    let rounded: f64 = match digits {
        0 if doubt < 1e-6 => return Ok("0".to_string()),
        0 => return Err("no digit of the result is certain. Use smaller numbers".into()),
        // `.*e` prints a number like 1.23e4, with this many digits after the point.
        _ => format!("{value:.*e}", digits - 1).parse()?,
    };

    // Written in full, a long number would end in zeros that look exact.
    let fits = value.abs() >= 1e-9 && value.abs() < 10_f64.powi(digits as i32);
    Ok(if fits { rounded.to_string() } else { format!("{rounded:e}") })
}

/// Rewrites what people type into what evalexpr reads. Refuses what has two meanings.
fn parse(text: &str) -> Result<Node> {
    // Models write Python, and people write the signs on their own keyboards.
    let text = text.to_lowercase().replace(char::is_whitespace, " ");
    let text = text.replace("**", "^").replace("math.", "").replace('×', "*").replace('÷', "/");
    let text = text.replace('−', "-").replace('（', "(").replace('）', ")");
    let text = text.replace("([", "(").replace("])", ")"); // Python's `sum([1, 2])`

    // `evaluate` calls itself for each operator, and thousands would overflow the stack.
    let is_operator = |letter: char| !letter.is_alphanumeric() && !" .,)".contains(letter);
    if text.len() > 20_000 || text.matches(is_operator).count() > 1000 {
        return Err("that is too long. Calculate it in parts, and then add the parts".into());
    }
    if let Some(part) = Regex::new(UNCLEAR)?.find(&text) {
        let advice = "no comma inside a number, a space after other commas, 0.15 for 15%, no //";
        return Err(format!("`{}` is unclear: write {advice}", part.as_str()).into());
    }

    // evalexpr has no plus sign, as in `+8`, so we remove it.
    let text = Regex::new(r"(^|[-+*/^(,]) *\+")?.replace_all(&text, "$1");
    Ok(evalexpr::build_operator_tree(&text).map_err(|error| format!("{error} {HELP}"))?)
}

/// The parser makes a tree: the node for `1+2` is `+`, with the children `1` and `2`.
fn evaluate(node: &Node) -> Result<Number> {
    // Whether one of a node's children is made by this operator.
    let has = |node: &Node, operator| node.children().iter().any(|n| *n.operator() == operator);

    // A function's arguments are inside a node for the brackets, and one for the commas.
    let is_function = matches!(node.operator(), Operator::FunctionIdentifier { .. });
    let mut children = node.children();
    if is_function && children.len() == 1 && has(&children[0], Operator::Tuple) {
        children = children[0].children()[0].children();
    }
    // The children are worked out first.
    let mut inputs = Vec::new();
    for child in children {
        inputs.push(evaluate(child)?);
    }

    // evalexpr prints a node as its symbol, its name or its number.
    match (node.operator().to_string().trim(), inputs.as_slice()) {
        // People read `2^3^2` in two ways, so we ask which one is meant.
        ("^", _) if has(node, Operator::Exp) => Err("add brackets to a^b^c".into()),
        // These take any number of inputs. `try_fold` works through them two at a time.
        (name @ ("sum" | "min" | "max"), [first, rest @ ..]) => {
            rest.iter().try_fold(*first, |so_far, next| with_doubt(name, &[so_far, *next]))
        }
        (name, inputs) => with_doubt(name, inputs),
    }
}

/// One operation, and how far its result may be wrong.
fn with_doubt(name: &str, inputs: &[Number]) -> Result<Number> {
    let values: Vec<f64> = inputs.iter().map(|(value, _)| *value).collect();
    let value = apply(name, &values)?;

    // An f64 holds whole numbers of up to 15 digits exactly, and rounds most others.
    let exact_inputs = inputs.iter().all(|(_, doubt)| *doubt == 0.0);
    let exact = exact_inputs && value.fract() == 0.0 && value.abs() < 1e15;
    let mut doubt = if exact { 0.0 } else { value.abs() * f64::EPSILON };

    // Move each input both ways by its own doubt, and see how far the result moves.
    for (index, (input, input_doubt)) in inputs.iter().enumerate() {
        let mut moved = values.clone();
        moved[index] = input + input_doubt;
        let above = apply(name, &moved)? - value;
        moved[index] = input - input_doubt;
        let below = apply(name, &moved)? - value;
        doubt += f64::max(above.abs(), below.abs());
    }

    // Floating point gives "infinity" or "not a number" in place of an error.
    if !doubt.is_finite() {
        return Err("that divides by zero, is too large, or has no real value".into());
    }
    Ok((value, doubt))
}

/// One plain operation. `[x, y]` matches exactly two inputs, and gives them names.
fn apply(name: &str, inputs: &[f64]) -> Result<f64> {
    // 4.35*100 is stored as 434.99999999999994, which must not be rounded down.
    let tidy = |x: f64| format!("{x:.14e}").parse().unwrap_or(x);
    let unknown = format!("cannot use `{name}` here. {HELP}");

    Ok(match (name, inputs) {
        ("", [x]) => *x, // brackets
        ("+" | "sum", [x, y]) => x + y,
        ("-", [x, y]) => x - y,
        ("-", [x]) => -x,
        ("*", [x, y]) => x * y,
        ("/", [x, y]) => x / y,
        ("%", [x, y]) if x.abs() < 1e15 => x - y * (x / y).floor(), // needs every digit of x
        ("^" | "pow", [x, y]) => x.powf(*y),
        ("min", [x, y]) => x.min(*y),
        ("max", [x, y]) => x.max(*y),
        ("pi", []) => std::f64::consts::PI,
        ("e", []) => std::f64::consts::E,
        ("round", [x]) => tidy(*x).round(),
        ("round", [x, places]) => tidy(x * 10_f64.powf(*places)).round() / 10_f64.powf(*places),
        ("floor", [x]) => tidy(*x).floor(),
        ("ceil", [x]) => tidy(*x).ceil(),
        // evalexpr has the rest: sqrt, abs, exp, ln, log10, sin and so on.
        (name, [x]) => evalexpr::eval_number(&format!("math::{name}({x:e})")).or(Err(unknown))?,
        // Anything else must be a number, such as `2.5`.
        (number, _) => number.parse().or(Err(unknown))?,
    })
}
