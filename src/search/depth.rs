//! Fractional depth, and logarithms in integers so that every processor searches alike.

use crate::eval::BIT;

/// The depth of one ply. Moves are extended and reduced by parts of it.
pub const PLY: i32 = 64;
/// No line is searched further than this.
pub const MAX_PLY: usize = 126;

/// The binary logarithm of a positive number in units of [`BIT`], straight between powers of two.
#[inline(always)]
pub fn log2(value: u32) -> i32 {
    let whole = value.ilog2();
    let fraction = (value << (31 - whole) >> (31 - BIT.ilog2())) as i32 - BIT;
    whole as i32 * BIT + fraction
}

/// The inverse of [`log2`], for logarithms from 0 to 21 bits.
#[inline(always)]
pub fn exp2(logarithm: i32) -> u32 {
    let logarithm = logarithm as u32;
    (BIT as u32 + logarithm % BIT as u32) << (logarithm / BIT as u32) >> BIT.ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_are_close_and_invertible() {
        for logarithm in 5 * BIT..=21 * BIT {
            let value = exp2(logarithm);
            assert_eq!(log2(value), logarithm);
            assert!((f64::from(value).log2() - f64::from(logarithm) / f64::from(BIT)).abs() < 0.09);
        }
    }
}
