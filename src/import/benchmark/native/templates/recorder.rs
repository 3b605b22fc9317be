// Writes values as JSON, and keeps the calls that have been noted.

use std::collections::HashMap;
use std::sync::Mutex;

static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());

// Notes a call, and gives its result back.
pub fn note<T: Json>(mut values: Vec<String>, result: T) -> T {
    values.push(result.json());
    CALLS.lock().unwrap().push(array(&values));
    result
}

pub fn all_calls() -> String {
    array(&CALLS.lock().unwrap())
}

fn array(items: &[String]) -> String {
    format!("[{}]", items.join(","))
}

pub trait Json {
    fn json(&self) -> String;
}

// A float is written as the shortest decimal that is read as the same float.
macro_rules! plain {
    ($($ty:ty)*) => {$(
        impl Json for $ty {
            fn json(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}

plain! { bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64 }

// Each line gives a type, a name for a value of it, and that value's JSON.
macro_rules! compound {
    ($([$($generics:tt)*] $ty:ty, $value:ident => $json:expr;)*) => {$(
        impl<$($generics)*> Json for $ty {
            fn json(&self) -> String {
                let $value = self;
                $json
            }
        }
    )*};
}

compound! {
    [] String, text => text.as_str().json();
    [] char, c => c.to_string().json();
    [T: Json + ?Sized] &T, value => T::json(value);
    [T: Json + ?Sized] &mut T, value => T::json(value);
    [T: Json] Vec<T>, items => items.as_slice().json();
    [T: Json] [T], items => array(&items.iter().map(T::json).collect::<Vec<_>>());
    [T: Json] Option<T>, value => value.as_ref().map_or("null".to_owned(), T::json);
    [A: Json, B: Json] (A, B), parts => array(&[parts.0.json(), parts.1.json()]);
    [A: Json, B: Json, C: Json] (A, B, C), parts => array(&[parts.0.json(), parts.1.json(), parts.2.json()]);
}

impl Json for str {
    fn json(&self) -> String {
        let mut quoted = String::from('"');
        for c in self.chars() {
            if c < ' ' || c == '"' || c == '\\' {
                quoted += &format!("\\u{:04x}", c as u32);
            } else {
                quoted.push(c);
            }
        }
        quoted + "\""
    }
}

impl<K: Json, V: Json> Json for HashMap<K, V> {
    fn json(&self) -> String {
        let mut entries = std::collections::BTreeSet::new();
        for (key, value) in self {
            entries.insert(format!("{}:{}", key.json(), value.json()));
        }
        format!("{{{}}}", Vec::from_iter(entries).join(","))
    }
}

// As much of the crate rand 0.4 as the tests use. It draws the same numbers at each import.
pub mod rand {
    use std::sync::atomic::{AtomicU64, Ordering};

    static STATE: AtomicU64 = AtomicU64::new(0);

    pub fn seed(seed: u64) {
        STATE.store(seed, Ordering::Relaxed);
    }

    // The high half of a linear congruential generator, with Knuth's constants.
    fn next() -> u32 {
        let state = STATE.load(Ordering::Relaxed).wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        STATE.store(state, Ordering::Relaxed);
        (state >> 32) as u32
    }

    pub trait Integer {
        fn wrapped(n: i64) -> Self;
        fn widened(self) -> i64;
    }

    macro_rules! integers {
        ($($ty:ty)*) => {$(
            impl Integer for $ty {
                fn wrapped(n: i64) -> $ty {
                    n as $ty
                }
                fn widened(self) -> i64 {
                    self as i64
                }
            }
        )*};
    }

    integers! { u8 i32 u32 i64 usize }

    pub fn random<T: Integer>() -> T {
        T::wrapped(next().into())
    }

    pub trait Rng {
        fn gen<T: Integer>(&mut self) -> T {
            random()
        }

        fn gen_range<T: Integer>(&mut self, low: T, high: T) -> T {
            let low = low.widened();
            T::wrapped(low + i64::from(next()) % (high.widened() - low))
        }
    }

    pub struct ThreadRng;

    impl Rng for ThreadRng {}

    pub fn thread_rng() -> ThreadRng {
        ThreadRng
    }
}
