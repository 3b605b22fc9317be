"""The tags of a child's responses, beside those of the grader's `channel`."""

STARTED = b"s"
LOADED = b"L"
# How many bytes have been printed so far. It comes before `LOADED` and each call's response.
PRINTED = b"o"
VALUE = b"V"
# The names of the error's classes, and then lines that describe it.
ERROR = b"E"
# The call gave something that is no value, or an argument did not fit the answer's type.
UNFIT = b"U"
FORBIDDEN = b"X"
UNLOADABLE = b"Z"
