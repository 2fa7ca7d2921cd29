//! Compares JSON numbers by their exact decimal value, however many digits they or their exponents have.

use std::cmp::Ordering;

/// A number token, taken apart. Its value is ±0.`digits` × 10^(`exponent` + `shift`).
#[derive(Debug, Clone, Copy)]
pub(super) struct Decimal<'a> {
    /// -1, 0 or 1.
    sign: i8,
    /// From the first digit that is not zero to the last, with the point if it lies between them.
    digits: &'a [u8],
    shift: i64,
    exponent_sign: i64,
    /// Without leading zeros.
    exponent: &'a [u8],
}

impl<'a> Decimal<'a> {
    /// `token` is a JSON number.
    pub fn new(token: &'a [u8]) -> Self {
        let is_significant = |byte: &u8| matches!(byte, b'1'..=b'9');
        let (mantissa, exponent) =
            token.split_at(token.iter().position(|byte| matches!(byte, b'e' | b'E')).unwrap_or(token.len()));
        let (Some(first), Some(last)) =
            (mantissa.iter().position(is_significant), mantissa.iter().rposition(is_significant))
        else {
            return Self { sign: 0, digits: &[], shift: 0, exponent_sign: 1, exponent: &[] };
        };
        let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
        Self {
            sign: if token[0] == b'-' { -1 } else { 1 },
            digits: &mantissa[first..=last],
            shift: point as i64 - first as i64 + i64::from(first > point),
            exponent_sign: if exponent.get(1) == Some(&b'-') { -1 } else { 1 },
            exponent: &exponent[exponent.iter().position(is_significant).unwrap_or(exponent.len())..],
        }
    }

    pub fn compare(&self, other: &Decimal<'_>) -> Ordering {
        self.sign.cmp(&other.sign).then_with(|| {
            let by_size = (self.exponent_minus(other) + self.shift - other.shift).cmp(&0);
            let by_size = by_size.then_with(|| self.significand().cmp(other.significand()));
            if self.sign < 0 { by_size.reverse() } else { by_size }
        })
    }

    fn significand(&self) -> impl Iterator<Item = &u8> {
        self.digits.iter().filter(|&&byte| byte != b'.')
    }

    /// The difference of the exponents, or as much of it as already outweighs any shift.
    fn exponent_minus(&self, other: &Decimal<'_>) -> i64 {
        const DECISIVE: i64 = 1 << 50;
        let digit = |number: &Decimal<'_>, place: usize| {
            number.exponent.iter().rev().nth(place).map_or(0, |digit| i64::from(digit & 0xF) * number.exponent_sign)
        };
        let mut difference: i64 = 0;
        for place in (0..self.exponent.len().max(other.exponent.len())).rev() {
            difference = difference * 10 + digit(self, place) - digit(other, place);
            if difference.abs() > DECISIVE {
                break;
            }
        }
        difference
    }
}
