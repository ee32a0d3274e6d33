//! Whole-number expressions, as in `#if` lines and the sizes of arrays.

use std::iter::Peekable;

const MAX_DEPTH: usize = 32;

/// The value of a literal such as `40`, `0x28u` or `1_000usize`.
pub fn integer(literal: &str) -> Option<i64> {
    let plain = literal.replace(['\'', '_'], "").to_ascii_lowercase();
    let digits = plain.split(['u', 'l', 'i', 'z']).next()?;
    match digits.split_at_checked(2) {
        Some(("0x", digits)) => i64::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => i64::from_str_radix(digits, 2).ok(),
        _ => digits.parse().ok(),
    }
}

/// The expression's value, if it is made only of numbers, known names and plain operators.
pub fn evaluate<'a>(
    tokens: impl Iterator<Item = &'a str>,
    value_of: impl Fn(&str) -> Option<i64>,
) -> Option<i64> {
    let mut reader = Reader { tokens: tokens.peekable(), value_of };
    let value = reader.expression(0, 0)?;
    reader.tokens.next().is_none().then_some(value)
}

struct Reader<I: Iterator, F> {
    tokens: Peekable<I>,
    value_of: F,
}

impl<'a, I: Iterator<Item = &'a str>, F: Fn(&str) -> Option<i64>> Reader<I, F> {
    fn expression(&mut self, above: u8, depth: usize) -> Option<i64> {
        let mut left = self.operand(depth)?;
        while let Some(operator) = self.tokens.next_if(|token| precedence(token) > above) {
            left = apply(operator, left, self.expression(precedence(operator), depth + 1)?)?;
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        match self.tokens.next().filter(|_| depth < MAX_DEPTH)? {
            "(" => {
                let value = self.expression(0, depth + 1)?;
                self.tokens.next_if_eq(&")").map(|_| value)
            }
            "!" => Some(i64::from(self.operand(depth + 1)? == 0)),
            "-" => self.operand(depth + 1)?.checked_neg(),
            token => integer(token).or_else(|| (self.value_of)(token)),
        }
    }
}

/// 0 for what is no operator.
fn precedence(token: &str) -> u8 {
    match token {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" => 3,
        "<" | ">" | "<=" | ">=" => 4,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        _ => 0,
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    let truth = match operator {
        "+" => return left.checked_add(right),
        "-" => return left.checked_sub(right),
        "*" => return left.checked_mul(right),
        "/" => return left.checked_div(right),
        "%" => return left.checked_rem(right),
        "||" => left != 0 || right != 0,
        "&&" => left != 0 && right != 0,
        "==" => left == right,
        "!=" => left != right,
        "<" => left < right,
        ">" => left > right,
        "<=" => left <= right,
        _ => left >= right,
    };
    Some(i64::from(truth))
}
