//! A contract's signature as the first line of a Python function.

use crate::value::{Field, Signature, Type};

/// Python's keywords that a contract may use, because C and Rust do not reserve them.
const KEYWORDS: &str = "False None True assert def del elif except finally from global import is \
    lambda nonlocal pass raise with";

pub fn of(signature: &Signature) -> String {
    let parameters: Vec<String> = signature.args.iter().map(parameter).collect();
    format!(
        "def {}({}) -> {}:",
        signature.entry,
        parameters.join(", "),
        annotation(&signature.result_type())
    )
}

fn parameter(field: &Field) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == field.name);
    let suffix = if is_keyword { "_" } else { "" };
    format!("{}{suffix}: {}", field.name, annotation(&field.ty))
}

/// A type's annotation. Python evaluates it, so it must be valid in 3.9 with nothing imported.
fn annotation(ty: &Type) -> String {
    let parts = ty.parts().iter().map(annotation).collect::<Vec<_>>().join(", ");
    match ty {
        Type::F64 => "float".to_owned(),
        Type::I64 => "int".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::String => "str".to_owned(),
        Type::Json | Type::Python => "object".to_owned(),
        Type::Set(_) => format!("set[{parts}]"),
        Type::Map(_) => format!("dict[{parts}]"),
        Type::List(_) => format!("list[{parts}]"),
        Type::Tuple(_) => format!("tuple[{parts}]"),
        Type::Option(_) => format!("\"{} | None\"", parts.replace('"', "")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_is_escaped_and_an_option_is_quoted_once() {
        let field =
            Field { name: "lambda".into(), ty: "option<list<option<f64>>>".parse().unwrap() };
        assert_eq!(parameter(&field), "lambda_: \"list[float | None] | None\"");
    }
}
