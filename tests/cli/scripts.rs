//! Python files that are whole scripts.
