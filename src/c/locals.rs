//! Whether starting a program's local variables at 0 could slow it down.

use super::{NamedBytes, is_header, syntax};
use crate::util::text;
use tree_sitter::Node;

/// False only if all that are made more than once are plainly numbers or pointers, or have a value.
pub fn may_be_large<'f>(files: impl IntoIterator<Item = &'f NamedBytes>) -> bool {
    files.into_iter().filter(|(path, _)| path.ends_with(".c") || is_header(path)).any(
        |(_, bytes)| {
            let source = text::decode(bytes);
            let Some(tree) = syntax::parse(&source).filter(|tree| !tree.root_node().has_error())
            else {
                return true;
            };
            let mut has_large = false;
            syntax::walk(&tree, |node| {
                has_large |= match node.kind() {
                    "preproc_arg" => syntax::text(node, &source).contains(['[', ';']),
                    "declaration" => is_made_often(node, &source) && is_large(node),
                    _ => false,
                };
                !has_large
            });
            has_large
        },
    )
}

fn is_made_often(declaration: Node, source: &str) -> bool {
    let Some(block) = declaration.parent().filter(|block| block.kind() != "translation_unit")
    else {
        return false;
    };
    let function = block.parent().filter(|function| function.kind() == "function_definition");
    function.and_then(syntax::declared_name).is_none_or(|name| syntax::text(name, source) != "main")
}

fn is_large(declaration: Node) -> bool {
    let is_number = declaration.child_by_field_name("type").is_some_and(|kind| {
        matches!(kind.kind(), "primitive_type" | "sized_type_specifier" | "enum_specifier")
    });
    let mut cursor = declaration.walk();
    let mut declarators = declaration.children_by_field_name("declarator", &mut cursor);
    declarators.any(|declarator| match declarator.kind() {
        "init_declarator" | "function_declarator" => false,
        "identifier" => !is_number,
        _ => declarator.child_by_field_name("declarator").is_none_or(|inner| {
            declarator.kind() != "pointer_declarator" || inner.kind() != "identifier"
        }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::c::Sources;

    #[test]
    fn only_what_is_plainly_small_or_made_once_is_passed_over() {
        for (source, is_large) in [
            ("int g[99]; int main(void) { char once[9999]; }", false),
            ("void f(void) { long n, *p; FILE *file; int a[9] = {0}; }", false),
            ("void f(void) { int a[9]; }", true),
            ("void f(void) { char *a[9]; }", true),
            ("void f(void) { Board copy; }", true),
            ("int main(void) { for (;;) { int a[9]; } }", true),
            ("#define BUFFER a[9]\nvoid f(void) { int BUFFER; }", true),
        ] {
            assert_eq!(may_be_large(Sources::of_text("a.c", source).files()), is_large, "{source}");
        }
    }
}
