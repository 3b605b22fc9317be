//! C and C++ solvers that are written as their users write a function.
