//! Which of the two languages a compiler is to read.

#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    C,
    Cpp,
}

impl Variant {
    /// Its name after the compiler's `-x`.
    pub fn name(self) -> &'static str {
        match self {
            Variant::C => "c",
            Variant::Cpp => "c++",
        }
    }
}
