//! What gcc's and clang's commonest errors mean. Each sentence must hold for every program that
//! can draw the error, so where there are several causes it says only what to look at.

use regex_lite::Regex;
use std::sync::LazyLock;

/// A pattern for the start of a message, and its meaning, in which `{line}` is the place.
type Phrase = (&'static str, &'static str);

const NAMES_AND_TYPES: &[Phrase] = &[
    (
        r"'(?:true|false|bool)' undeclared|(?:use of undeclared identifier|unknown type name) '(?:true|false|bool)'",
        "{line} uses `bool`, `true` or `false`, which need `#include <stdbool.h>`.",
    ),
    (
        r"(?:use of undeclared identifier '(\w+)'|'(\w+)' undeclared)",
        "{line} uses `$1$2`, which is not declared at that point: check its spelling, and that its declaration or #include comes first and is not inside another block.",
    ),
    (
        r"unknown type name '(\w+)'",
        "{line} has `$1` where a type should be, and no type has that name at that point.",
    ),
    (
        r"(?:implicit declaration of function|implicitly declaring library function|call to undeclared (?:library )?function) '(\w+)'",
        "{line} calls `$1`, which is not declared above it: check its spelling, and that its #include or its prototype comes first.",
    ),
    (
        r"(?:redefinition of|redeclaration of|redefinition of parameter) '(\w+)'|'(\w+)' redeclared as different kind",
        "The compiler reads {line} as declaring `$1$2` a second time; its note shows the first.",
    ),
    (
        r"conflicting types for '(\w+)'",
        "{line} gives `$1` another type than it had before, in a declaration, a header or an earlier call.",
    ),
    (
        r"type of '(\w+)' defaults to 'int'|parameter '(\w+)' was not declared",
        "{line} gives the parameter `$1$2` no type; each parameter needs its own.",
    ),
    (
        r"return type defaults to 'int'|type specifier missing|type defaults to 'int'",
        "{line} reads as a declaration with no type before the name.",
    ),
    (
        r"return type of 'main' is not 'int'|'main' must return 'int'",
        "{line} must declare `main` as `int main`.",
    ),
    (
        r"too few arguments to function",
        "{line} calls a function with fewer arguments than it takes.",
    ),
    (
        r"too many arguments to function",
        "{line} calls a function with more arguments than it takes.",
    ),
    (
        r"subscripted value is n",
        "{line} puts `[ ]` after something that is not an array or a pointer.",
    ),
    (
        r"called object .*is not a function",
        "{line} puts `( )` straight after something that is not a function.",
    ),
    (
        r".* has no member named '(\w+)'|no member named '(\w+)'",
        "{line} uses a member `$1$2`, which that struct or union does not have.",
    ),
    (
        r"assignment to expression with array type|array type '[^']*' is not assignable",
        "{line} assigns to a whole array, which C cannot do: copy its elements, or use `strcpy` for a string.",
    ),
    (
        r"lvalue required as left operand of assignment|expression is not assignable",
        "{line} tries to change something that is not a variable; if you meant to compare, that is `==`.",
    ),
    (
        r".*makes (?:integer from pointer|pointer from integer)|incompatible (?:pointer to integer|integer to pointer) conversion|comparison between pointer and integer",
        "{line} mixes a pointer or a string with a number or a character: check `&`, `*` and `[ ]`, and that one character is in single quotes.",
    ),
    (
        r"lvalue required as|cannot take the address of an rvalue",
        "{line} uses `&`, `++` or `--` on something that is not a variable.",
    ),
    (r"array subscript is not an integer", "{line} has an index that is not a whole number."),
    (
        r"size of array '\w+' has non-integer type|size of array has non-integer type",
        "{line} gives an array a size that is not a whole number.",
    ),
    (
        r"array size missing in|definition of variable with array type needs",
        "{line} declares an array with no size; put one between its `[ ]`.",
    ),
    (
        r"variable-sized object may not be initialized",
        "{line} gives initial values to an array whose size is a variable; fill it in a loop.",
    ),
    (
        r"invalid initializer|array initializer must be",
        "{line} starts an array or a struct from something other than a list in `{ }`, or a string.",
    ),
    (
        r"initializer element is not (?:a compile-time )?constant",
        "{line} gives a global or `static` variable a first value that is not a constant.",
    ),
    (
        r"two or more data types in declaration|cannot combine with previous",
        "{line} has two types in one declaration: look for a missing name or `;`.",
    ),
    (
        r"void value not ignored|invalid use of void expression",
        "{line} uses the result of a `void` function, which has none.",
    ),
    (
        r"(?:variable or field|parameter \d+ \(\S+\)) .*(?:declared void|has incomplete type|has void type)",
        "{line} declares something as `void`, or as a type that is not defined.",
    ),
    (
        r"incompatible types? (?:for argument|when)|passing '[^']*' to parameter of incompatible type",
        "{line} has a value of another type than is needed there; the compiler's text names both.",
    ),
    (
        r"invalid type argument of (?:unary )?'(\*|->)'|indirection requires pointer",
        "{line} uses `*` or `->` on something that is not a pointer.",
    ),
    (
        r"request for member|'[^']*' is a pointer; did you mean|member reference",
        "{line} has `.` or `->` after something of the wrong kind: a struct takes `.`, and a pointer to one `->`.",
    ),
    (
        r"assignment of read-only|cannot assign to variable",
        "{line} changes something that is `const`.",
    ),
    (
        r"macro \x22(\w+)\x22 (?:requires|passed)",
        "{line} gives the macro `$1` more or fewer arguments than it takes.",
    ),
    (
        r"invalid operands to binary",
        "{line} uses an operator on types that it does not work on; the compiler's text names them.",
    ),
    (
        r"comparison of integer(?: expression)?s of different sign",
        "{line} compares a signed number with an unsigned one, such as a result of `strlen` or `sizeof`.",
    ),
];

const FORMATS: &[Phrase] = &[
    (
        r"format (?:'[^']*' expects argument of|specifies) type '([^']*)'.*? but (?:the )?argument(?: \d+)? has type '([^']*)'",
        "{line} has a `%` in its format that needs `$1`, but what is passed for it is `$2`.",
    ),
    (
        r"format '[^']*' expects a matching|more '%' conversions than data arguments",
        "{line} has more `%` conversions in its format than values after it.",
    ),
    (
        r"too many arguments for format|data argument not used by format string",
        "{line} passes more values than its format has `%` conversions.",
    ),
];

const UNUSED: &[Phrase] = &[
    (r"unused (?:variable|parameter) '(\w+)'", "{line} declares `$1`, which is never used."),
    (
        r"(?:variable|parameter) '(\w+)' set but not used",
        "{line} declares `$1`, which is given a value that is never read.",
    ),
    (
        r"'(\w+)' (?:is|may be) used uninitialized|variable '(\w+)' (?:is|may be) (?:used )?uninitialized",
        "{line} can lead to `$1$2` being read before it has a value.",
    ),
    (
        r"statement with no effect|value computed is not used|(?:left|right)(?:-hand)? operand of comma \w+ has no effect|(?:expression|\w+ comparison) result unused",
        "{line} works out a value and does nothing with it: check its `=`, `==` and `,`.",
    ),
    (
        r"control reaches end of non-void function|non-void function does not return a value",
        "{line} ends a function that should return a value, and can be reached without a `return`.",
    ),
    (
        r"'return' with no value|non-void function '\w+' should return a value",
        "{line} has a `return` with no value, in a function that should return one.",
    ),
    (
        r"'return' with a value|void function '\w+' should not return a value",
        "{line} returns a value from a `void` function.",
    ),
];

const OLD_STANDARD: &[Phrase] = &[
    (
        r"ISO C90 forbids (?:variable length array|array '\w+' whose size)|variable length arrays are a C99",
        "{line} gives an array a size that is not a constant, which C90 does not allow: use a number or a #define.",
    ),
    (
        r"ISO C90 forbids mix|mixing declarations and code",
        "{line} declares a variable after a statement; in C90 declarations come first in their block.",
    ),
    (
        r"'for' loop initial declarations|variable declaration in for loop",
        "{line} declares a variable inside `for ( )`; in C90 it must be declared at the top of the block.",
    ),
    (
        r"C\+\+ style comments are not allowed|// comments are not allowed",
        "{line} has a `//` comment; C90 has only `/* */`.",
    ),
    (
        r"no newline at end of file",
        "{line} is the file's last, and needs a newline: press Enter at its end.",
    ),
    (
        r"ISO C forbids an empty translation unit|ISO C requires a translation unit",
        "The compiler finds no code in this file.",
    ),
];

const SYNTAX: &[Phrase] = &[
    (
        r"expected '\}'$",
        "A `{` is still open at {line}, where the compiler expected its `}`; the slip may be further up.",
    ),
    (r"expected '\(' before", "{line} lacks a `(`, such as must follow `if`, `while` or `for`."),
    (
        r"expected declaration or statement at end of input|expected '\}' at end of input",
        "The file ends with a `{` still open: a `}` is missing, on {line} or above it.",
    ),
    (
        r"expected identifier or '\(' before '\}' token|extraneous closing brace",
        "{line} has a `}` with no `{` left to close; the brace at fault may be further up.",
    ),
    (
        r"expected statement before '\)' token|extraneous '\)'",
        "{line} has a `)` with no `(` to match it.",
    ),
    (r"expected '\(' after '(if|while|for|switch)'", "{line} needs `( )` after `$1`."),
    (
        r"expected ';' in 'for' statement",
        "In the `for` on {line}, the compiler expected one of the two `;` between its three parts.",
    ),
    (
        r"expected '\)' before '(?:and|or)'",
        "{line} joins conditions with a word; C writes `&&` for and, and `||` for or.",
    ),
    (
        r"missing terminating (.) character|missing terminating '(.)' character",
        "{line} opens a quotation with $1$2 and does not close it.",
    ),
    (r"unterminated (?:/\* )?comment", "{line} opens a comment with `/*` that is never closed."),
    (
        r"invalid preprocessing directive",
        "{line} starts with `#`, but what follows is not a word such as `include` or `define`.",
    ),
    (
        r"'else' without a previous 'if'",
        "{line} has an `else` that follows no `if`: look above it for a `;` straight after `if ( )`, or for missing braces.",
    ),
    (
        r"break statement not within|'break' statement not in",
        "{line} has a `break` outside any loop or `switch`.",
    ),
    (
        r"multi-character character constant|character constant too long",
        "{line} has more than one character between single quotes; a string takes double quotes.",
    ),
    (
        r"this '(\w+)' clause does not guard",
        "The `$1` on {line} controls less than the indentation suggests: look for missing braces, or a stray `;`.",
    ),
    (
        r"misleading indentation; statement is not part of the previous '(\w+)'",
        "{line} is indented as part of the `$1` above, but is not: look for missing braces, or a stray `;`.",
    ),
    (
        r"(?:while loop|for loop|if statement) has empty body|suggest braces around empty body",
        "{line} has a `;` that is the whole body of its `if`, `else` or loop.",
    ),
    (
        r"suggest parentheses around assignment used as truth|using the result of an assignment as a condition",
        "{line} assigns with `=` in a condition: write `==` to compare, or put the assignment in its own `( )`.",
    ),
    (
        r"suggest parentheses around '&&' within|'&&' within '\|\|'",
        "{line} mixes `&&` and `||`; add `( )` to show which goes first.",
    ),
    (
        r"suggest explicit braces to avoid ambiguous|add explicit braces to avoid dangling else",
        "{line} is part of an `if` inside an `if`; add braces to show which one the `else` belongs to.",
    ),
    (
        r"comparisons like 'X<=Y<=Z'|comparison of constant '[^']*' with boolean expression",
        "{line} compares a true-or-false result with a number; for a range write `a < x && x < b`.",
    ),
    (
        r"function definition is not allowed here|ISO C forbids nested functions|static declaration of '\w+' follows non-static",
        "{line} defines a function inside another, or as `static` after a declaration that is not. Look above it for a missing `}`, and put each function outside the others.",
    ),
    (
        r"version control conflict marker",
        "{line} is a mark that git left in a conflict. Keep one of the two versions, and remove the marks.",
    ),
    (r"no macro name given|macro name missing", "{line} has a `#define` with no name after it."),
    (
        r#"invalid suffix ["'](\w+)["'] on"#,
        "{line} has `$1` straight after a number. A name cannot start with a digit, and to multiply takes `*`.",
    ),
    (
        r"variable (?:'\w+' has initializer but|has) incomplete type|storage size of '\w+' isn't known",
        "{line} declares a variable whose struct or enum is not defined above it, or an array with no size.",
    ),
    (
        r"expected expression before '(int|char|float|double|long|void)'",
        "{line} has the type `$1` where a value should be. A call and a condition take values, without their types.",
    ),
    (
        r"expected expression before '\}' token",
        "{line} closes a block in the middle of something: look just above it for an `if`, an `else` or a loop with no statement, or an operator with no value after it.",
    ),
    (
        r"expected expression before '([^'\w]+)' token",
        "{line} lacks a value before a `$1`: look for an operator or a comma with nothing beside it.",
    ),
    (
        r"expected (?:'=', ',', ';', 'asm' or '__attribute__'|'\{') at end of input",
        "The file ends in the middle of a declaration, on {line}: finish it, or remove it.",
    ),
    (
        r"expected [^\n]* at end of input",
        "The file ends on {line}, in the middle of a statement or a bracket.",
    ),
    (
        r"expected '=', ',', ';', 'asm' or '__attribute__' before",
        "{line} goes on after a declared name with no `=`, `,` or `;` between. Look for a space inside a name, or a slip at the end of the line above.",
    ),
    (
        r"expected identifier or '\(' before '(for|while|if|else|do|return|switch|break)'",
        "{line} has `$1` outside any function. Look above it for a `}` that ends the function too soon.",
    ),
    (
        r"expected identifier or '\('|expected identifier",
        "{line} lacks the name that is being declared: look for a stray comma, or a name that is a keyword, a macro or starts with a digit.",
    ),
    (
        r"expected (?:declaration specifiers|parameter declarator)",
        "{line} reads as a function's heading, whose brackets take a type and a name for each parameter. If it is a call, it must be inside a function.",
    ),
    (r"expected 'while'", "The `do` that ends before {line} lacks its `while ( );`."),
    (
        r"expected expression",
        "{line} lacks a value: look for an operator, a comma or a `[ ]` with nothing beside it, or an `else` with no `if`.",
    ),
    (
        r"expected (?:',' or )?';'",
        "{line} has two things side by side with nothing to join them: look for a missing operator or comma, a misspelt keyword, or a condition after `else`.",
    ),
    (
        r"expected (?:',' or )?'([^'\w])'",
        "On {line} the compiler needs a `$1` to end what came before. Look just before its mark for a missing comma, operator, quote or bracket.",
    ),
    (
        r"stray '([^']*)' in program",
        "{line} has `$1` outside a string or a comment, where C has no use for it.",
    ),
    (
        r"empty character constant",
        "{line} has `''` with nothing inside. A space is `' '`, and the end of a string is `'\\0'`.",
    ),
    (
        r"#include expects|expected \x22FILENAME\x22",
        "{line} has an `#include` whose name is not in `< >` or quotes.",
    ),
    (r"missing terminating > character", "{line} has an `#include <` with no `>`."),
    (
        r"case label (?:not within|does not reduce)|'case' statement not in|expression is not an integer constant",
        "{line} has a `case` that is outside a `switch`, or whose value is not one constant.",
    ),
    (r"duplicate case value", "{line} repeats a `case` of the same `switch`."),
    (
        r"continue statement not within|'continue' statement not in",
        "{line} has a `continue` outside any loop.",
    ),
    (
        r"a label can only be part of a statement",
        "{line} has a declaration straight after a `case` or a label; put `{ }` around what follows.",
    ),
];

/// What the message means, if it is a known one. `place` is such as "line 4".
pub fn meaning(message: &str, place: &str) -> Option<String> {
    static PHRASES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let all = [NAMES_AND_TYPES, FORMATS, UNUSED, OLD_STANDARD, SYNTAX].concat().into_iter();
        all.map(|(start, meaning)| {
            (Regex::new(&format!("^(?:{start})")).expect("a valid pattern"), meaning)
        })
        .collect()
    });
    PHRASES.iter().find_map(|(pattern, meaning)| {
        let mut sentence = String::new();
        pattern.captures(message)?.expand(meaning, &mut sentence);
        Some(crate::util::text::capitalised(&sentence.replace("{line}", place)))
    })
}
