use crate::harness::assert_has;
use miniagent::{Result, Tool, json, tools::calculator::Calculator};

pub fn calculate(expression: &str) -> Result<String> {
    Calculator.call(&json!({"expression": expression}))
}

#[test]
fn it_gives_what_a_person_expects() {
    for (expression, expected) in [
        ("(12+8)*3", "60"),
        ("（12+8）×3÷2−1", "29"),
        ("7/2", "3.5"),
        ("2**3", "8"),
        ("+8 * +2", "16"),
        ("-2^2", "-4"),
        ("2^(3^2)", "512"),
        ("2^-1*4", "2"),
        ("-7 % 3", "2"),
        ("7 % (0-3)", "-2"),
        ("SQRT(4) + math.sqrt(9)", "5"),
        ("max(1, 5, 3) - min(2,4) + abs(-1) + pow(2, 2)", "8"),
        ("ln(e) + log10(1000) + log2(8) + exp(0) + cos(0)", "9"),
        ("round(2.675, 2)", "2.68"),
        ("round(2.5) + ceil(0.1*30)", "6"),
        ("floor(4.35*100)", "435"),
        ("1e-5*2", "0.00002"),
        ("sin(pi)", "0"),
        ("0*-1", "0"),
        ("sum(1, 2.5) + sum([3, 4]) + max(7)", "17.5"),
    ] {
        assert_eq!(calculate(expression).unwrap(), expected, "{expression}");
    }
}

#[test]
fn it_never_shows_a_wrong_digit() {
    for (expression, expected) in [
        ("0.1+0.2", "0.3"),
        ("1000000.1-1000000", "0.1"),
        ("1/3", "0.333333333333333"),
        ("999999999999998+1", "999999999999999"),
        ("2^53+1", "9.00719925474099e15"),
        ("123456789*987654321", "1.21932631112635e17"),
        ("12345678901234567890123", "1.23456789012346e22"),
    ] {
        assert_eq!(calculate(expression).unwrap(), expected, "{expression}");
    }
    for lost in [
        "ceil((100.2-100)*10)",
        "10^16+1-10^16",
        "(2^64+1) % 10",
        "(1+1e-20-1)*1e20",
        "9007199254740993 % 2",
    ] {
        assert!(calculate(lost).is_err(), "{lost} gave {:?}", calculate(lost));
    }
}

#[test]
fn it_names_what_it_refuses() {
    for (expression, cause) in [
        ("2^3^2", "brackets"),
        ("1,000+1", "comma"),
        ("-(1,5)", "`,`"),
        ("200*15%+3", "0.15"),
        ("7//2", "//"),
        ("1.0/0", "zero"),
        ("1/(1/0)", "zero"),
        ("sqrt(-1)", "no real value"),
        ("9^999", "too large"),
        ("price*2", "`price`"),
        ("log(100)", "log10"),
        ("(1", "parenthesis"),
        ("", "cannot use"),
        (&"(".repeat(50_000), "in parts"),
    ] {
        assert_has(&calculate(expression).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn the_deepest_nesting_allowed_does_not_overflow_the_stack() {
    assert_eq!(calculate(&format!("{}1{}", "(".repeat(499), ")".repeat(499))).unwrap(), "1");
    assert_eq!(calculate(&format!("{}1", "-".repeat(998))).unwrap(), "1");
}

#[test]
fn a_column_of_400_rows_adds_up() {
    let rows: Vec<String> = (1..=400).map(|row| format!("{row}.35")).collect();
    assert_eq!(calculate(&rows.join(" + ")).unwrap(), "80340");
    assert_eq!(calculate(&format!("sum({})", rows.join(", "))).unwrap(), "80340");
}
