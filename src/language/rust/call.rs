//! Choosing how the generated entry point calls a solver's function.
//!
//! Conversions take time to compile, so a value whose type is written as the contract's is passed as it
//! is. The choice rests on tokens, and only the compiler can tell whether it is right. Every call that
//! compiles gives the function the same values.

use super::function::{Constructor, Entry, Function, Receiver};
use super::spelling::{self, owned_type};
use crate::language::support::SolverSource;
use crate::value::{Returns, Signature, Type};

/// One way to call a function.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub callee: Callee,
    /// How each of the contract's arguments is passed.
    pub arguments: Vec<Passing>,
    pub converts_result: bool,
    /// Whether the function could keep a `'static` reference to an argument for a later call.
    pub may_keep_arguments: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    TopLevel,
    /// A function of `impl Solution` that takes no `self`.
    Associated,
    Method(Receiver, Constructor),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Owned,
    Borrowed,
    BorrowedMutably,
    /// As whatever type the parameter has.
    Converted,
}

impl Call {
    /// The call that is most likely to compile.
    pub fn likeliest(solver: SolverSource, entry: &Entry) -> Call {
        let signature = solver.signature;
        let mut call = Call {
            callee: callee(entry),
            arguments: vec![Passing::Converted; signature.args.len()],
            converts_result: true,
            may_keep_arguments: mentions_static(solver),
        };
        let Some(function) = entry.function() else { return call };
        for (i, (field, written)) in signature.args.iter().zip(&function.parameters).enumerate() {
            call.arguments[i] = passing(&field.ty.lowered(), written, function);
        }
        call.converts_result = !is_the_contracts_result(signature, function.result);
        call
    }

    /// The calls to try, in order.
    ///
    /// The call of the declaration is among them, since it suits what no conversion does: a `&dyn`
    /// parameter, say, or a result of a generic type.
    pub fn candidates(solver: SolverSource, entry: &Entry) -> Vec<Call> {
        let likeliest = Call::likeliest(solver, entry);
        let declared = Call {
            arguments: solver.signature.args.iter().map(|field| as_declared(&field.ty)).collect(),
            converts_result: false,
            ..likeliest
        };
        if likeliest == declared {
            vec![declared]
        } else if *entry == Entry::Unseen {
            vec![declared, likeliest]
        } else {
            vec![likeliest, declared]
        }
    }

    /// Whether it needs the module of conversions.
    pub fn converts(&self) -> bool {
        self.converts_result || self.arguments.contains(&Passing::Converted)
    }
}

fn callee(entry: &Entry) -> Callee {
    let Entry::OfSolution(function, constructor) = entry else { return Callee::TopLevel };
    match function.receiver {
        Some(receiver) => Callee::Method(receiver, *constructor),
        None => Callee::Associated,
    }
}

fn mentions_static(solver: SolverSource) -> bool {
    solver.code.source().contains("static")
        || solver.code.helpers.iter().any(|helper| helper.text.contains("static"))
        || solver.preludes().iter().any(|prelude| prelude.text.contains("static"))
}

pub fn as_declared(ty: &Type) -> Passing {
    if spelling::is_borrowed(ty) { Passing::Borrowed } else { Passing::Owned }
}

/// How to pass an argument of the lowered type `ty` to a parameter whose type is `written`.
fn passing(ty: &Type, written: &[&str], function: &Function) -> Passing {
    let spelled = compact(written);
    let owned = owned_type(ty, "String");
    // The compiler cannot infer a type parameter from a conversion, so it gets the contract's type.
    let is_generic =
        written.iter().any(|token| *token == "impl" || function.type_parameters.contains(token));
    let shared = spelled.replacen("&mut", "&", 1);
    let is_the_contracts = spelled == compact_text(&owned)
        || shared == compact_text(&format!("&{owned}"))
        || shared == compact_text(&spelling::borrowed(&owned));
    if !is_generic && !is_the_contracts {
        Passing::Converted
    } else if spelled.starts_with("&mut") {
        Passing::BorrowedMutably
    } else if spelled.starts_with('&') {
        Passing::Borrowed
    } else if is_generic && matches!(written, [_] | ["impl", ..]) {
        as_declared(ty)
    } else {
        Passing::Owned
    }
}

fn is_the_contracts_result(signature: &Signature, written: &[&str]) -> bool {
    let mut types = vec![signature.result_type().lowered()];
    if let Returns::Named(fields) = &signature.returns
        && let [lone] = &fields[..]
    {
        types.push(lone.ty.lowered());
    }
    let spelled = compact(written);
    for ty in types {
        for string in ["String", "&str"] {
            if spelled == compact_text(&owned_type(&ty, string)) {
                return true;
            }
        }
    }
    false
}

/// A type's tokens as text, without its lifetimes, its spaces and any comma that ends a tuple.
fn compact(tokens: &[&str]) -> String {
    let mut text = String::new();
    for (at, &token) in tokens.iter().enumerate() {
        let is_in_a_lifetime = token == "'" || (at > 0 && tokens[at - 1] == "'");
        if !is_in_a_lifetime {
            text += token;
        }
    }
    compact_text(&text)
}

fn compact_text(text: &str) -> String {
    text.replace(' ', "").replace(",)", ")")
}

#[cfg(test)]
mod tests {
    use super::super::outline;
    use super::*;
    use crate::code::{Code, Language};
    use crate::value::Field;

    /// The likeliest call of a function whose contract takes and returns a list of strings.
    fn call_of(source: &str) -> Call {
        let ty: Type = "list<string>".parse().unwrap();
        let args = vec![Field { name: "words".into(), ty: ty.clone() }];
        let signature = &Signature::new(args, Returns::Single(ty));
        let code = &Code::new(Language::Rust, source.as_bytes());
        let solver = SolverSource { code, signature, all_preludes: &[] };
        Call::likeliest(solver, &Entry::find(&outline::tokens(source), "solve"))
    }

    #[test]
    fn only_a_type_that_differs_from_the_contracts_is_converted() {
        for (ty, passing) in [
            ("&'a [String]", Passing::Borrowed),
            ("&Vec<String>", Passing::Borrowed),
            ("&mut [String]", Passing::BorrowedMutably),
            ("Vec<String>", Passing::Owned),
            ("Vec<T>", Passing::Owned),
            ("impl AsRef<[String]>", Passing::Borrowed),
            ("&[&str]", Passing::Converted),
            ("Words", Passing::Converted),
        ] {
            let call = call_of(&format!("fn solve<'a, T>(mut w: {ty}) -> Vec<&'a str> {{}}"));
            assert_eq!((call.arguments[0], call.converts_result), (passing, false), "{ty}");
        }
        assert!(call_of("fn solve(w: &[String]) -> Vec<char> {}").converts_result);
    }
}
