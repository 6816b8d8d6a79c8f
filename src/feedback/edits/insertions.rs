//! Edits that add a statement.

use super::names::{Name, NameKind, TypeClass};
use super::prints::Print;
use super::{Binary, Change, EditKind, Editor, ancestors, is_loop, parts, unbracketed};
use tree_sitter::Node;

/// How many variables, and how many of a function's own statements, are tried in one place.
const MOST_VARIABLES: usize = 6;
const MOST_COPIES: usize = 8;
const MOST_COPIED_BYTES: usize = 300;

pub fn offer(editor: &mut Editor, node: Node) {
    for follower in followers(node) {
        missing_steps(editor, node, follower);
    }
    if node.kind() == "case_statement"
        && let Some(&last) = parts(node).last().filter(|last| last.kind() == "expression_statement")
    {
        editor.replace(EditKind::Break, last, format!("{} break;", editor.text(last)));
    }
    if is_loop(node) {
        unfinished_work(editor, node);
    }
    if node.kind() == "expression_statement" {
        lone_step(editor, node);
    }
}

/// A step after the one statement of a branch or a loop, which then needs braces.
fn lone_step(editor: &mut Editor, body: Node) {
    if !body.parent().is_some_and(|outer| {
        is_loop(outer) || matches!(outer.kind(), "if_statement" | "else_clause")
    }) {
        return;
    }
    let at = body.start_byte();
    let visible =
        editor.names.visible(at).filter(|name| name.role == NameKind::Variable && name.is_settable);
    let integers = visible.filter(|name| name.class() == TypeClass::Integer).take(MOST_VARIABLES);
    let mut steps =
        Vec::from_iter(integers.map(|name| (EditKind::Reset, format!("{} = 0;", name.text))));
    steps.extend(
        copies(editor, body, at).into_iter().map(|copy| (EditKind::MissingStatement, copy.into())),
    );
    let is_branch_in_loop = ancestors(body).position(is_loop).is_some_and(|depth| depth > 0);
    steps.extend(is_branch_in_loop.then(|| (EditKind::Break, "break;".into())));
    for (kind, step) in steps {
        editor.offer(kind, vec![at_end(editor, body, &step)]);
    }
}

/// What a statement can be put in front of in this node: each statement, and the closing brace.
pub fn followers(block: Node) -> Vec<Node> {
    if block.kind() != "compound_statement" {
        return Vec::new();
    }
    if block.parent().is_some_and(|outer| {
        matches!(outer.kind(), "switch_statement" | "parenthesized_expression")
    }) {
        return Vec::new();
    }
    let mut cursor = block.walk();
    let children = block.children(&mut cursor);
    children.filter(|child| child.kind().ends_with("_statement") || child.kind() == "}").collect()
}

/// The change that puts a statement in front of another, or of a closing brace.
pub fn before(editor: &Editor, follower: Node, statement: &str) -> Change {
    let at = follower.start_byte();
    let line = editor.source[..at].rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    Change { span: at..at, text: format!("{statement}\n{indent}") }
}

/// The same after a statement, if that is in a block.
pub fn after(editor: &Editor, leader: Node, statement: &str) -> Option<Change> {
    let mut followers = followers(leader.parent()?).into_iter();
    let follower = followers.find(|follower| follower.start_byte() >= leader.end_byte())?;
    Some(before(editor, follower, statement))
}

/// The same at the start of the body of an `if` or a loop, which may need braces for it.
pub fn at_start(editor: &Editor, body: Node, statement: &str) -> Change {
    match followers(body).first() {
        Some(&first) => before(editor, first, statement),
        None => Change {
            span: body.byte_range(),
            text: format!("{{ {statement} {} }}", editor.text(body)),
        },
    }
}

/// The same at its end.
pub fn at_end(editor: &Editor, body: Node, statement: &str) -> Change {
    match followers(body).last() {
        Some(&brace) => before(editor, brace, statement),
        None => Change {
            span: body.byte_range(),
            text: format!("{{ {}\n{statement} }}", editor.text(body)),
        },
    }
}

/// Whether a copy of this code would compile at that byte.
pub fn fits(editor: &Editor, code: Node, at: usize) -> bool {
    editor.within(code).all(|node| match node.kind() {
        "break_statement" | "continue_statement" => ancestors(node)
            .any(|outer| is_loop(outer) && outer.start_byte() < at && at < outer.end_byte()),
        "identifier" => {
            let [here, there] =
                [node.start_byte(), at].map(|at| editor.names.find(editor.text(node), at));
            here.map(std::ptr::from_ref) == there.map(std::ptr::from_ref)
        }
        _ => true,
    })
}

/// A statement that prints this text, in the way that the program already prints.
pub fn printing(editor: &Editor, text: &str) -> String {
    if editor.source.contains("printf") || text.trim_start_matches('\\').len() > 1 {
        format!("printf(\"{text}\");")
    } else {
        format!("putchar('{text}');")
    }
}

/// The edit that ends the output with a newline, if this node is `main`.
pub fn last_newline(editor: &mut Editor, node: Node) {
    let name = node.child_by_field_name("declarator").and_then(|head| head.named_child(0));
    let Some(body) = node
        .child_by_field_name("body")
        .filter(|_| name.is_some_and(|name| editor.text(name) == "main"))
    else {
        return;
    };
    let end = match followers(body)[..] {
        [.., last, _] if last.kind() == "return_statement" => last,
        [.., brace] => brace,
        [] => return,
    };
    editor.offer(EditKind::MissingOutput, vec![before(editor, end, &printing(editor, r"\n"))]);
}

fn missing_steps(editor: &mut Editor, block: Node, follower: Node) {
    let at = follower.start_byte();
    let mut steps = vec![
        (EditKind::MissingOutput, printing(editor, r"\n")),
        (EditKind::MissingOutput, printing(editor, " ")),
    ];
    let is_in_loop = ancestors(block).any(is_loop);
    let is_last = follower.kind() == "}";
    if is_in_loop && is_last {
        steps.push((EditKind::Break, "break;".into()));
    }
    if editor.source.contains("getchar") || editor.source.contains("%c") {
        steps.push((EditKind::MissingStatement, "getchar();".into()));
    }
    let visible = editor.names.visible(at).filter(|name| name.class() != TypeClass::Other);
    let (variables, others): (Vec<&Name>, Vec<&Name>) =
        visible.partition(|name| name.role == NameKind::Variable && name.is_settable);
    let variables = &variables[..variables.len().min(MOST_VARIABLES)];
    for variable in variables {
        let name = &variable.text;
        steps.push((EditKind::Reset, format!("{name} = 0;")));
        steps.push((EditKind::MissingAssignment, format!("{name} = 1;")));
        if is_in_loop && is_last {
            steps.push((EditKind::MissingStatement, format!("{name}++;")));
            steps.push((EditKind::MissingStatement, format!("{name}--;")));
        }
        if !is_in_loop
            && (is_last || follower.kind() == "return_statement")
            && variable.class() == TypeClass::Integer
        {
            steps.push((EditKind::MissingStatement, format!(r#"printf("%d\n", {name});"#)));
        }
        for other in variables.iter().filter(|other| other.text != *name && other.is_like(variable))
        {
            steps.push((EditKind::MissingAssignment, format!("{name} = {};", other.text)));
        }
    }
    if is_last && block.parent().is_some_and(|outer| outer.kind() == "function_definition") {
        let returns_number = others.iter().any(|name| name.role == NameKind::Function);
        let values = variables.iter().filter(|_| returns_number && returns_value(editor, block));
        steps
            .extend(values.map(|variable| {
                (EditKind::MissingStatement, format!("return {};", variable.text))
            }));
    }
    steps.extend(
        string_ends(editor, variables, follower)
            .into_iter()
            .map(|step| (EditKind::MissingStatement, step)),
    );
    steps.extend(
        copies(editor, block, at).into_iter().map(|copy| (EditKind::MissingStatement, copy.into())),
    );
    for (kind, step) in steps {
        editor.offer(kind, vec![before(editor, follower, &step)]);
    }
}

fn returns_value(editor: &Editor, body: Node) -> bool {
    let result = body.parent().and_then(|function| function.child_by_field_name("type"));
    let is_ended = parts(body).last().is_some_and(|last| last.kind() == "return_statement");
    !is_ended
        && result.is_some_and(|result| {
            result.kind() == "primitive_type" && editor.text(result) != "void"
        })
}

/// Statements that end a string which a loop has just filled.
fn string_ends(editor: &Editor, variables: &[&Name], follower: Node) -> Vec<String> {
    let mut steps = Vec::new();
    if follower.prev_named_sibling().is_some_and(is_loop) {
        let visible = editor.names.visible(follower.start_byte());
        let strings = visible.filter(|name| {
            name.role == NameKind::Variable && name.base == "char" && name.depth == 1
        });
        for string in strings.take(MOST_VARIABLES) {
            let indexes = variables.iter().filter(|index| index.class() == TypeClass::Integer);
            steps.extend(indexes.map(|index| format!(r"{}[{}] = '\0';", string.text, index.text)));
        }
    }
    steps
}

/// The nearest of the function's own simple statements that could also stand at this byte.
fn copies<'a>(editor: &Editor<'a>, block: Node, at: usize) -> Vec<&'a str> {
    let function = ancestors(block).find(|outer| outer.kind() == "function_definition");
    let inside = function.into_iter().flat_map(|function| editor.within(function));
    let mut statements: Vec<Node> =
        inside.filter(|node| node.kind() == "expression_statement").collect();
    statements.sort_by_key(|statement| statement.start_byte().abs_diff(at));
    let short = statements
        .into_iter()
        .filter(|node| (2..MOST_COPIED_BYTES).contains(&node.byte_range().len()));
    short
        .take(MOST_COPIES)
        .filter(|&node| fits(editor, node, at))
        .map(|node| editor.text(node))
        .collect()
}

/// A loop that deals with an item when the next one starts leaves the last item undone.
fn unfinished_work(editor: &mut Editor, repeat: Node) {
    let mut steps = Vec::new();
    let inside: Vec<Node> =
        editor.within(repeat).filter(|node| node.byte_range().len() < MOST_COPIED_BYTES).collect();
    let tests = inside.iter().filter(|&&node| {
        let is_clause = node.parent().and_then(Binary::new).is_some_and(|outer| outer.is_logical());
        is_clause || Binary::new(node).is_some_and(|own| own.is_comparison())
    });
    let tests: Vec<Node> = tests
        .copied()
        .filter(|&test| fits(editor, test, repeat.end_byte()))
        .take(MOST_COPIES * 2)
        .collect();
    for &statement in inside.iter().filter(|&&node| fits(editor, node, repeat.end_byte())) {
        let text = editor.text(statement);
        if statement.kind() == "if_statement" {
            steps.push(text.to_owned());
        }
        if Print::new(statement, editor.source).is_none() {
            continue;
        }
        let outer = ancestors(statement).take_while(|&outer| outer != repeat);
        let conditions = outer.filter_map(|outer| outer.child_by_field_name("condition"));
        let own = conditions.map(unbracketed).filter(|&test| fits(editor, test, repeat.end_byte()));
        let guards = own.chain(tests.iter().copied()).map(|guard| editor.text(guard));
        // The last item has no separator after it.
        let bare = text.replace(" \")", "\")").replace(r#"\n")"#, "\")");
        for guard in guards.filter(|guard| !guard.contains("getc")) {
            steps.extend([text, &bare].map(|print| format!("if ({guard}) {print}")));
        }
    }
    for step in steps {
        if let Some(change) = after(editor, repeat, &step) {
            editor.offer(EditKind::AfterLoop, vec![change]);
        }
    }
}
