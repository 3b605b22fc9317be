"""The modules of the students' `selftest.py`, which `selftest.rs` packs into `launcher.py`.

They run on Python 3.9 or later, on Linux, macOS and Windows, with the standard library alone.
"""
