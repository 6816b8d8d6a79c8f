//! Reads what a plain shell command would do, without running it.

use crate::author::import::names;
use crate::suite::settings::is_plain_name;
use std::ops::Range;

/// Flags that only choose a dialect, warnings, macros or a system library.
const KEPT_FLAGS: [&str; 11] =
    ["-std=", "-W", "-w", "-O", "-D", "-U", "-l", "-g", "-ansi", "-pedantic", "-pthread"];
/// These start like warnings, and pass flags to other tools.
const PASSING_FLAGS: [&str; 4] = ["-Wl,", "-Wa,", "-Wp,", "-wrapper"];

/// One command of a line.
#[derive(Debug, PartialEq)]
pub enum Step {
    Compile(CompilerCall),
    /// With its text.
    Make(String),
    Run(Invocation),
    /// With its text.
    Other(String),
}

/// A call of a C compiler that makes an executable.
#[derive(Debug, Clone, PartialEq)]
pub struct CompilerCall {
    pub executable: String,
    /// Names or patterns, without their folders.
    pub sources: Vec<String>,
    pub flags: Vec<String>,
    pub other_flags: Vec<String>,
}

/// A call of a program in the repository.
#[derive(Debug, PartialEq)]
pub struct Invocation {
    pub executable: String,
    pub args: Vec<String>,
    pub stdin_file: Option<String>,
}

/// The commands that `&&`, `;` and line ends separate.
pub fn steps(line: &str) -> Vec<Step> {
    let line = line.replace("\r\n", "\n");
    let mut steps = Vec::new();
    let mut start = 0;
    for end in separators(&line).chain(std::iter::once(line.len()..line.len())) {
        let command = line.get(start..end.start).unwrap_or_default().trim();
        if !command.is_empty() {
            steps.push(plain_step(command).unwrap_or_else(|| Step::Other(command.into())));
        }
        start = end.end;
    }
    steps
}

/// What is left of a line after the commands that only build or prepare. A last `make` is a test.
pub fn after_builds(mut line: &str, keeps_last: bool) -> &str {
    loop {
        let end = separators(line).next().unwrap_or(line.len()..line.len());
        let (command, rest) = (line[..end.start].trim(), &line[end.end..]);
        let is_last = rest.trim().is_empty();
        let is_plain = !command.contains(['|', '>', '<', '`', '(']);
        let can_go = command.is_empty() || is_plain && only_prepares(command);
        if line.trim().is_empty() || is_last && keeps_last || !can_go {
            return line.trim();
        }
        line = rest;
    }
}

fn separators(line: &str) -> impl Iterator<Item = Range<usize>> {
    unquoted(line).into_iter().filter_map(|(at, sign)| match sign {
        ';' | '\n' => Some(at..at + 1),
        '&' if line[at..].starts_with("&&") => Some(at..at + 2),
        _ => None,
    })
}

/// The pieces of a command that may be paths.
pub fn words(command: &str) -> impl Iterator<Item = &str> {
    command
        .split(|c: char| c.is_whitespace() || "'\";|&<>()`=".contains(c))
        .filter(|word| !word.is_empty())
}

/// Those of a compiler's words that a task can keep.
pub fn is_kept_flag(word: &str) -> bool {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    starts_with_any(&KEPT_FLAGS) && !starts_with_any(&PASSING_FLAGS) && !word.contains('$')
}

/// Whether it only installs, compiles or tidies, and so leaves nothing for a program to read.
pub fn only_prepares(command: &str) -> bool {
    let program = command.split_whitespace().find(|word| !matches!(*word, "sudo" | "-H"));
    let known = [
        "apt", "apt-get", "pip", "pip3", "chmod", "rm", "ls", "true", "cmake", "make", "gcc", "cc",
        "clang",
    ];
    program.is_some_and(|program| known.contains(&program) || program.starts_with('#'))
}

/// The characters that the shell may act on, each with its offset.
fn unquoted(text: &str) -> Vec<(usize, char)> {
    let mut found = Vec::new();
    let mut quote = None;
    let mut signs = text.char_indices();
    while let Some((at, sign)) = signs.next() {
        match (quote, sign) {
            (Some(open), _) if open == sign => quote = None,
            (None | Some('"'), '\\') => drop(signs.next()),
            (None, '"' | '\'') => quote = Some(sign),
            (None, _) | (Some('"'), '$' | '`') => found.push((at, sign)),
            _ => {}
        }
    }
    found
}

fn plain_step(command: &str) -> Option<Step> {
    let signs = unquoted(command);
    if signs.iter().any(|(_, sign)| "|&>$`(){}?[~".contains(*sign)) {
        return None;
    }
    let has_pattern = signs.iter().any(|(_, sign)| *sign == '*');
    let mut redirections = signs.iter().filter(|(_, sign)| *sign == '<').map(|(at, _)| *at);
    let redirection = redirections.next();
    let before = &command[..redirection.unwrap_or(command.len())];
    let mut words = shlex::split(before)?;
    let mut stdin_file = None;
    if let Some(at) = redirection {
        let descriptor = before.rsplit(' ').next().unwrap_or_default();
        if redirections.next().is_some() || descriptor.parse::<u8>().is_ok() {
            return None;
        }
        let mut after = shlex::split(&command[at + 1..])?.into_iter();
        stdin_file = Some(after.next()?);
        words.extend(after);
    }
    let (program, args) = words.split_first()?;
    let family = names::base(program).split('-').next().unwrap_or_default();
    if program.contains('/') && !program.starts_with('/') {
        let executable = program.trim_start_matches("./").into();
        (!has_pattern).then(|| Step::Run(Invocation { executable, args: args.into(), stdin_file }))
    } else if ["gcc", "cc", "clang"].contains(&family) {
        compile(args).map(Step::Compile)
    } else {
        (program == "make").then(|| Step::Make(command.into()))
    }
}

fn compile(args: &[String]) -> Option<CompilerCall> {
    let mut compile = CompilerCall {
        executable: "a.out".into(),
        sources: Vec::new(),
        flags: Vec::new(),
        other_flags: Vec::new(),
    };
    let mut args = args.iter().cloned();
    while let Some(mut word) = args.next() {
        if ["-o", "-D", "-U", "-l", "-I", "-L"].contains(&word.as_str()) {
            word += &args.next()?;
        }
        if let Some(executable) = word.strip_prefix("-o") {
            compile.executable = executable.trim_start_matches("./").into();
        } else if ["-c", "-S", "-E"].contains(&word.as_str()) {
            return None;
        } else if is_kept_flag(&word) {
            compile.flags.push(word);
        } else if word.starts_with('-') {
            compile.other_flags.push(word);
        } else if word.ends_with(".c") && is_plain_name(&names::base(&word).replace('*', "x")) {
            compile.sources.push(names::base(&word).into());
        } else {
            return None;
        }
    }
    (!compile.sources.is_empty()).then_some(compile)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_build_and_a_run_are_read() {
        let steps = steps("gcc -Wall -D N=3 -Wl,-s src/a.c -o a -lm && ./a 'x; y' <in.txt \"<\"");
        let [Step::Compile(compile), Step::Run(run)] = &steps[..] else { panic!("{steps:?}") };
        assert_eq!(compile.sources, ["a.c"]);
        assert_eq!(compile.flags, ["-Wall", "-DN=3", "-lm"]);
        assert_eq!(compile.other_flags, ["-Wl,-s"]);
        assert_eq!(run.args, ["x; y", "<"]);
        assert_eq!(run.stdin_file.as_deref(), Some("in.txt"));
    }

    #[test]
    fn what_needs_a_shell_is_not_taken_for_plain_words() {
        let commands = "./a | sort,./a > f,./a \"$HOME\",./a *.txt,./a << E,./a 'x,./a 0< f,\
                        ./a || true,X=1 ./a,gcc -c a.c,gcc a.o,gcc $F a.c";
        for command in commands.split(',') {
            assert_eq!(steps(command), [Step::Other(command.into())]);
        }
    }

    proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn no_line_gives_more_steps_than_it_has_letters(line in "[./aé &;<'\"\\\\\n]{0,12}") {
            prop_assert!(steps(&line).len() <= line.len());
        }
    }
}
