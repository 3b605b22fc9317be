//! A list that is cut short, so that the page stays small however large the run is.

/// The first few items of a list, and the length of the whole of it.
pub struct Capped<T> {
    pub shown: Vec<T>,
    pub total: usize,
}

impl<T> Capped<T> {
    /// Keeps what `show` makes of the first `cap` items, and only counts the rest.
    pub fn of<U>(
        all: impl IntoIterator<Item = U>,
        cap: usize,
        show: impl FnMut(U) -> T,
    ) -> Capped<T> {
        let mut all = all.into_iter();
        let shown: Vec<T> = all.by_ref().take(cap).map(show).collect();
        Capped { total: shown.len() + all.count(), shown }
    }
}
