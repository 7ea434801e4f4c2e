//! Every operation against num-bigint, on digits that provoke carries and wrong estimates.

use super::Integer;
use crate::text::Units;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};
use proptest::prelude::*;

fn integers() -> impl Strategy<Value = Integer> {
    let edges = prop::sample::select(vec![0, 1, 2, 1 << 63, (1 << 63) - 1, !1, !0]);
    let digit = prop_oneof![3 => edges, 1 => any::<u64>()];
    let len = prop_oneof![40 => 0..7usize, 1 => 60..300usize];
    let digits = len.prop_flat_map(move |len| prop::collection::vec(digit.clone(), len));
    (any::<bool>(), digits)
        .prop_map(|(is_negative, digits)| Integer::new(is_negative, digits.into()))
}

#[track_caller]
fn check(ours: Integer, theirs: BigInt) {
    assert_eq!(ours, Integer::from(&theirs));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn operators_agree(a in integers(), b in integers(), count in 0..300u64) {
        let (x, y) = (&BigInt::from(&a), &BigInt::from(&b));
        assert_eq!(a.cmp(&b), x.cmp(y));
        check(a.clone().negated(), -x);
        check(a.add(&b, false), x + y);
        check(a.add(&b, true), x - y);
        check(a.multiply(&b), x * y);
        if !b.is_zero() {
            check(a.divide(&b, true), x / y);
            check(a.divide(&b, false), x % y);
        }
        check(a.power(count as u32 % 6), x.pow(count as u32 % 6));
        check(a.bitwise(&b, true, false), x & y);
        check(a.bitwise(&b, true, true), x | y);
        check(a.bitwise(&b, false, true), x ^ y);
        check(a.shift_left(count), x << count);
        check(a.shift_right(count), x >> count);
        let modulus = BigInt::from(1) << count;
        let low: BigInt = x & (&modulus - 1);
        check(a.wrapped(count, false), low.clone());
        check(a.wrapped(count, true), if count > 0 && low.bit(count - 1) { low - modulus } else { low });
    }

    #[test]
    fn conversions_agree(a in integers(), radix in 2..=36u32, number in any::<f64>()) {
        let x = BigInt::from(&a);
        assert_eq!((Some(a.to_f64()), a.to_i128(), a.to_u128()), (x.to_f64(), x.to_i128(), x.to_u128()));
        assert_eq!(Integer::from_f64(number), BigInt::from_f64(number).as_ref().map(Integer::from));
        let text = x.to_str_radix(radix);
        assert_eq!(a.with_text(radix, |ours| ours.to_string()), text);
        let parsed = Integer::parse(Units::ascii(text.trim_start_matches('-')), radix).unwrap();
        assert_eq!(parsed.digits(), a.digits());
    }
}
