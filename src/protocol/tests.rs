use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(|n| Value::Int(n.into())),
        any::<i128>().prop_map(Value::Int),
        any::<f64>().prop_map(Value::Float),
        any::<String>().prop_map(Value::Str),
        any::<String>().prop_map(Value::Unfit),
    ];
    leaf.prop_recursive(5, 60, 6, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..6).prop_map(Value::List),
            vec((any::<String>(), inner), 0..6).prop_map(Value::Map),
        ]
    })
}

fn framed(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame(&mut bytes, |out| Response::Returned(value.clone()).encode(out));
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_comes_back_as_it_was_sent(value in any_value()) {
        let bytes = framed(&value);
        let body = first_frame(&bytes).unwrap().unwrap();
        prop_assert_eq!(Response::decode(body), Ok(Response::Returned(value)));
    }

    #[test]
    fn part_of_a_frame_is_never_a_reply(value in any_value(), cut in any::<prop::sample::Index>()) {
        let bytes = framed(&value);
        let cut = cut.index(bytes.len());
        prop_assert_eq!(first_frame(&bytes[..cut]), Ok(None));
        prop_assert_eq!(Response::decode(&bytes[4..cut.max(4)]), Err(Junk));
    }

    #[test]
    fn a_damaged_value_is_junk_or_no_larger_than_its_bytes(
        value in any_value(),
        damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = Vec::new();
        encode(&value, &mut bytes);
        for (at, byte) in damage {
            let at = at.index(bytes.len());
            bytes[at] = byte;
        }
        if let Ok(decoded) = decode(&bytes, value::MAX_VALUES) {
            let (values, text) = decoded.size();
            prop_assert!(values + text <= bytes.len());
        }
    }

    #[test]
    fn a_value_over_its_allowance_is_junk(value in any_value()) {
        let mut bytes = Vec::new();
        encode(&value, &mut bytes);
        let values = value.size().0;
        prop_assert!(decode(&bytes, values).is_ok());
        prop_assert!(values == 1 || decode(&bytes, values - 1) == Err(Junk));
    }
}

#[test]
fn huge_lengths_and_deep_nesting_are_junk() {
    assert_eq!(first_frame(&[0xff; 8]), Err(Junk));
    assert_eq!(first_frame(&[0; 8]), Err(Junk));
    assert_eq!(decode(b"[\xff\xff\xff\x7f", usize::MAX), Err(Junk));
    let deep = [b"[\x01\0\0\0".repeat(100_000), b"n".to_vec()].concat();
    assert_eq!(decode(&deep, usize::MAX), Err(Junk));
}

#[test]
fn a_setup_comes_back_as_it_was_sent() {
    let setup = Setup {
        memory: 1 << 40,
        stack: 2,
        cpu_ms: 3,
        signature: u64::MAX,
        rounding: 0x800,
        filter: vec![0, 255, 1],
        args: "tuple<f64, list<tuple<i64, option<string>>>, json>".parse().unwrap(),
        result: Type::Bool,
        symbol: "solve".into(),
    };
    let mut bytes = Vec::new();
    setup.encode(&mut bytes);
    assert_eq!(Setup::decode(&bytes), Ok(setup));
}
