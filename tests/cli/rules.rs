//! Types, comparison rules, checkers and expected errors.
