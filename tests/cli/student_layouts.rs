//! Notebooks, archives, and the ways in which people lay out their files.
