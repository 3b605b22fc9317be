// Conversions between a contract's types and a solver's own. The compiler picks them from the
// solver's signature. Only those that the contracts at hand could need are here.

extern crate std;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{Debug, Display};
use std::hash::{BuildHasher, Hash};
use std::prelude::rust_2021::*;

// A parameter's type that can be made from the contract's type `A`. `name` is the argument's.
pub trait FromArgument<A>: Sized {
    fn from_argument(given: A, name: &str) -> Self;
}

// A returned type that can be turned into the contract's type `R`.
pub trait ToResult<R> {
    fn to_result(&self) -> R;
}

// Ending a call early.

// The sentence that says why a value did not fit, with a NUL after it.
static mut MISFIT: Option<String> = None;

// Unwinds to the entry point. Unlike a panic, this prints nothing.
fn end_the_call() -> ! {
    std::panic::resume_unwind(Box::new(()))
}

fn misfit(sentence: std::fmt::Arguments) -> ! {
    unsafe { MISFIT = Some(std::format!("{sentence}\0")) };
    end_the_call()
}

fn argument_misfit(name: &str, value: &dyn Debug, ty: &str) -> ! {
    misfit(std::format_args!("the argument {name} holds {value:?}, which does not fit your type {ty}"))
}

// The status to return, given the one that the call ended with.
pub unsafe fn final_status(status: i32, out: *mut *const u8) -> i32 {
    match &MISFIT {
        Some(sentence) => {
            *out = sentence.as_ptr();
            {{ misfit_status }}
        }
        None => status,
    }
}

// References. What they point to lives until the next call.

trait Lent {}
impl<T> Lent for T {}

static mut LENT: Vec<*mut dyn Lent> = Vec::new();

fn lend<'a, T>(value: T) -> &'a mut T {
    let place = Box::into_raw(Box::new(value));
    unsafe {
        LENT.push(std::mem::transmute(place as *mut (dyn Lent + '_)));
        &mut *place
    }
}

// Forgets the last call. With `frees`, it also frees what that call borrowed.
pub unsafe fn start_a_call(frees: bool) {
    MISFIT = None;
    while let Some(place) = LENT.pop() {
        if frees {
            drop(Box::from_raw(place));
        }
    }
}

// Each line gives a type, and the owned type that is made first.
macro_rules! borrowed_arguments {
    ($([$($generics:tt)*] $borrowed:ty, $owned:ty;)*) => {$(
        impl<A, $($generics)*> FromArgument<A> for $borrowed where $owned: FromArgument<A> {
            fn from_argument(given: A, name: &str) -> Self {
                lend(<$owned>::from_argument(given, name))
            }
        }
    )*};
}

// Each line gives a type, and the type that it is read as.
macro_rules! borrowed_results {
    ($([$($generics:tt)*] $outer:ty, $inner:ty;)*) => {$(
        impl<R, $($generics)*> ToResult<R> for $outer where $inner: ToResult<R> {
            fn to_result(&self) -> R {
                <$inner>::to_result(self)
            }
        }
    )*};
}

borrowed_arguments! { [T] &T, T; [T] &mut T, T; }
borrowed_results! { [T: ?Sized] &T, T; [T: ?Sized] &mut T, T; [T: ?Sized] Box<T>, T; }

// What was returned. An inherent method is preferred to a trait's, which is how a `Result` or a
// tuple of one is told from any other type.

pub struct WhatWasReturned<T>(pub T);

impl<T, E> WhatWasReturned<Result<T, E>> {
    pub fn as_a_result(self) -> Result<T, E> {
        self.0
    }
}

impl<T> WhatWasReturned<(T,)> {
    pub fn as_a_lone_result(self) -> (T,) {
        self.0
    }
}

pub trait AnyOtherReturned<T> {
    fn as_a_result(self) -> Result<T, bool>;
    fn as_a_lone_result(self) -> (T,);
}

impl<T> AnyOtherReturned<T> for WhatWasReturned<T> {
    fn as_a_result(self) -> Result<T, bool> {
        Ok(self.0)
    }
    fn as_a_lone_result(self) -> (T,) {
        (self.0,)
    }
}

// An error is shown by `Display` if it has that, or else by `Debug`, or else not at all.

pub struct ReturnedError<E>(pub E);

fn report_error(entry: &str, error: std::fmt::Arguments) -> ! {
    std::eprintln!("{entry} returned Err({error})");
    end_the_call()
}

impl<E: Display> ReturnedError<E> {
    pub fn fail_the_call(self, entry: &str) -> ! {
        report_error(entry, std::format_args!("{}", self.0))
    }
}

pub trait ErrorWithDebug {
    fn fail_the_call(self, entry: &str) -> !;
}

impl<E: Debug> ErrorWithDebug for ReturnedError<E> {
    fn fail_the_call(self, entry: &str) -> ! {
        report_error(entry, std::format_args!("{:?}", self.0))
    }
}

pub trait ErrorWithNoText {
    fn fail_the_call(&self, entry: &str) -> ! {
        report_error(entry, std::format_args!(".."))
    }
}

impl<E> ErrorWithNoText for ReturnedError<E> {}

{% if needs.booleans %}
impl FromArgument<bool> for bool {
    fn from_argument(given: bool, _: &str) -> bool {
        given
    }
}

impl ToResult<bool> for bool {
    fn to_result(&self) -> bool {
        *self
    }
}
{% endif %}

{% if needs.integers %}
fn narrowed<T: TryFrom<i64>>(given: i64, name: &str, ty: &str) -> T {
    match T::try_from(given) {
        Ok(value) => value,
        Err(_) => argument_misfit(name, &given, ty),
    }
}

fn as_i64<T: TryInto<i64> + Copy + Display>(value: T) -> i64 {
    match value.try_into() {
        Ok(value) => value,
        Err(_) => misfit(std::format_args!("the result holds {value}, which does not fit the case's type i64")),
    }
}

macro_rules! integers {
    ($($ty:ident)*) => {$(
        impl FromArgument<i64> for $ty {
            fn from_argument(given: i64, name: &str) -> $ty {
                narrowed(given, name, std::stringify!($ty))
            }
        }
        impl ToResult<i64> for $ty {
            fn to_result(&self) -> i64 {
                as_i64(*self)
            }
        }
    )*};
}

integers! { i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize }

// A float may take an integer that it can hold exactly.
macro_rules! floats_for_integers {
    ($($ty:ident)*) => {$(
        impl FromArgument<i64> for $ty {
            fn from_argument(given: i64, name: &str) -> $ty {
                if given as $ty as i128 != given as i128 {
                    argument_misfit(name, &given, std::stringify!($ty));
                }
                given as $ty
            }
        }
    )*};
}

floats_for_integers! { f32 f64 }
{% endif %}

{% if needs.floats %}
impl FromArgument<f64> for f64 {
    fn from_argument(given: f64, _: &str) -> f64 {
        given
    }
}

impl FromArgument<f64> for f32 {
    fn from_argument(given: f64, name: &str) -> f32 {
        if given.is_finite() && !(given as f32).is_finite() {
            argument_misfit(name, &given, "f32");
        }
        given as f32
    }
}

impl ToResult<f64> for f64 {
    fn to_result(&self) -> f64 {
        *self
    }
}

impl ToResult<f64> for f32 {
    fn to_result(&self) -> f64 {
        *self as f64
    }
}
{% endif %}

{% if needs.text %}
impl FromArgument<String> for String {
    fn from_argument(given: String, _: &str) -> String {
        given
    }
}

impl FromArgument<String> for char {
    fn from_argument(given: String, name: &str) -> char {
        match given.parse() {
            Ok(only) => only,
            Err(_) => argument_misfit(name, &given, "char"),
        }
    }
}

impl FromArgument<String> for Cow<'_, str> {
    fn from_argument(given: String, _: &str) -> Self {
        Cow::Owned(given)
    }
}

impl ToResult<String> for str {
    fn to_result(&self) -> String {
        String::from(self)
    }
}

impl ToResult<String> for char {
    fn to_result(&self) -> String {
        String::from(*self)
    }
}

borrowed_arguments! { [] &str, String; [] &mut str, String; }
borrowed_results! { [] String, str; [] Cow<'_, str>, str; }
{% endif %}

{% if needs.options %}
impl<A, T: FromArgument<A>> FromArgument<Option<A>> for Option<T> {
    fn from_argument(given: Option<A>, name: &str) -> Self {
        Some(T::from_argument(given?, name))
    }
}

impl<R, T: ToResult<R>> ToResult<Option<R>> for Option<T> {
    fn to_result(&self) -> Option<R> {
        Some(T::to_result(self.as_ref()?))
    }
}
{% endif %}

{% if needs.sequences %}
impl<A, T: FromArgument<A>> FromArgument<Vec<A>> for Vec<T> {
    fn from_argument(given: Vec<A>, name: &str) -> Self {
        let mut items = Vec::with_capacity(given.len());
        for item in given {
            items.push(T::from_argument(item, name));
        }
        items
    }
}

impl<A, T, const N: usize> FromArgument<A> for [T; N] where Vec<T>: FromArgument<A> {
    fn from_argument(given: A, name: &str) -> Self {
        match Self::try_from(Vec::from_argument(given, name)) {
            Ok(array) => array,
            Err(items) => misfit(std::format_args!(
                "the argument {name} holds a list of length {}, which does not fit your array of length {N}",
                items.len()
            )),
        }
    }
}

impl<A, T> FromArgument<A> for VecDeque<T> where Vec<T>: FromArgument<A> {
    fn from_argument(given: A, name: &str) -> Self {
        Self::from(Vec::from_argument(given, name))
    }
}

fn each_to_result<'a, R, T: ToResult<R> + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<R> {
    let mut results = Vec::new();
    for item in items {
        results.push(T::to_result(item));
    }
    results
}

impl<R, T: ToResult<R>> ToResult<Vec<R>> for [T] {
    fn to_result(&self) -> Vec<R> {
        each_to_result(self.iter())
    }
}

impl<R, T: ToResult<R>> ToResult<Vec<R>> for VecDeque<T> {
    fn to_result(&self) -> Vec<R> {
        each_to_result(self.iter())
    }
}

borrowed_arguments! { [T] &[T], Vec<T>; [T] &mut [T], Vec<T>; }
borrowed_results! { [T] Vec<T>, [T]; [T, const N: usize] [T; N], [T]; [T: Clone] Cow<'_, [T]>, [T]; }
{% endif %}

{% for (length, places) in tuples %}
impl<{% for i in places %}A{{ i }}, T{{ i }}: FromArgument<A{{ i }}>, {% endfor %}>
    FromArgument<({% for i in places %}A{{ i }}, {% endfor %})> for ({% for i in places %}T{{ i }}, {% endfor %})
{
    fn from_argument(given: ({% for i in places %}A{{ i }}, {% endfor %}), name: &str) -> Self {
        ({% for i in places %}T{{ i }}::from_argument(given.{{ i }}, name), {% endfor %})
    }
}

impl<{% for i in places %}A{{ i }}, {% endfor %}T: {% for i in places %}FromArgument<A{{ i }}> + {% endfor %}>
    FromArgument<({% for i in places %}A{{ i }}, {% endfor %})> for Vec<T>
{
    fn from_argument(given: ({% for i in places %}A{{ i }}, {% endfor %}), name: &str) -> Self {
        Vec::from([{% for i in places %}T::from_argument(given.{{ i }}, name), {% endfor %}])
    }
}

impl<{% for i in places %}R{{ i }}, T{{ i }}: ToResult<R{{ i }}>, {% endfor %}>
    ToResult<({% for i in places %}R{{ i }}, {% endfor %})> for ({% for i in places %}T{{ i }}, {% endfor %})
{
    fn to_result(&self) -> ({% for i in places %}R{{ i }}, {% endfor %}) {
        ({% for i in places %}T{{ i }}::to_result(&self.{{ i }}), {% endfor %})
    }
}

impl<{% for i in places %}R{{ i }}, {% endfor %}T: {% for i in places %}ToResult<R{{ i }}> + {% endfor %}>
    ToResult<({% for i in places %}R{{ i }}, {% endfor %})> for [T]
{
    fn to_result(&self) -> ({% for i in places %}R{{ i }}, {% endfor %}) {
        if self.len() != {{ length }} {
            misfit(std::format_args!(
                "the result holds a list of length {}, which does not fit the case's tuple of length {{ length }}",
                self.len()
            ));
        }
        ({% for i in places %}T::to_result(&self[{{ i }}]), {% endfor %})
    }
}
{% endfor %}

{% if needs.sets %}
// A contract's set. It is no plain `Vec`, so that a Rust set cannot stand for a list and lose its order.
pub struct ItemsOfASet<T>(pub Vec<T>);

impl<A, T: FromArgument<A>> FromArgument<ItemsOfASet<A>> for Vec<T> {
    fn from_argument(given: ItemsOfASet<A>, name: &str) -> Self {
        Self::from_argument(given.0, name)
    }
}

impl<A, T: FromArgument<A> + Eq + Hash, S: BuildHasher + Default> FromArgument<ItemsOfASet<A>> for HashSet<T, S> {
    fn from_argument(given: ItemsOfASet<A>, name: &str) -> Self {
        Self::from_iter(Vec::<T>::from_argument(given.0, name))
    }
}

impl<A, T: FromArgument<A> + Ord> FromArgument<ItemsOfASet<A>> for BTreeSet<T> {
    fn from_argument(given: ItemsOfASet<A>, name: &str) -> Self {
        let mut set = Self::new();
        set.extend(Vec::<T>::from_argument(given.0, name));
        set
    }
}

macro_rules! set_results {
    ($([$($generics:tt)*] $set:ty;)*) => {$(
        impl<R, T: ToResult<R>, $($generics)*> ToResult<ItemsOfASet<R>> for $set {
            fn to_result(&self) -> ItemsOfASet<R> {
                ItemsOfASet(each_to_result(self.iter()))
            }
        }
    )*};
}

set_results! { [] [T]; [S] HashSet<T, S>; [] BTreeSet<T>; }
{% endif %}

{% if needs.maps %}
// A contract's map, as pairs.
pub struct EntriesOfAMap<P>(pub Vec<P>);

impl<P, T: FromArgument<P>> FromArgument<EntriesOfAMap<P>> for Vec<T> {
    fn from_argument(given: EntriesOfAMap<P>, name: &str) -> Self {
        Self::from_argument(given.0, name)
    }
}

impl<P, K: Eq + Hash, V, S: BuildHasher + Default> FromArgument<EntriesOfAMap<P>> for HashMap<K, V, S>
where
    (K, V): FromArgument<P>,
{
    fn from_argument(given: EntriesOfAMap<P>, name: &str) -> Self {
        Self::from_iter(Vec::<(K, V)>::from_argument(given.0, name))
    }
}

impl<P, K: Ord, V> FromArgument<EntriesOfAMap<P>> for BTreeMap<K, V> where (K, V): FromArgument<P> {
    fn from_argument(given: EntriesOfAMap<P>, name: &str) -> Self {
        let mut map = Self::new();
        map.extend(Vec::<(K, V)>::from_argument(given.0, name));
        map
    }
}

impl<P, T: ToResult<P>> ToResult<EntriesOfAMap<P>> for [T] {
    fn to_result(&self) -> EntriesOfAMap<P> {
        EntriesOfAMap(each_to_result(self.iter()))
    }
}

macro_rules! map_results {
    ($([$($generics:tt)*] $map:ty;)*) => {$(
        impl<A, B, K: ToResult<A>, V: ToResult<B>, $($generics)*> ToResult<EntriesOfAMap<(A, B)>> for $map {
            fn to_result(&self) -> EntriesOfAMap<(A, B)> {
                let mut pairs = Vec::new();
                for (key, value) in self {
                    pairs.push((K::to_result(key), V::to_result(value)));
                }
                EntriesOfAMap(pairs)
            }
        }
    )*};
}

map_results! { [S] HashMap<K, V, S>; [] BTreeMap<K, V>; }
{% endif %}
