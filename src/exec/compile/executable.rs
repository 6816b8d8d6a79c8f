//! Ready executables: whether this system can run one, and what it must be allowed to read.

use crate::exec::sandbox::reach::{COMMANDS, LIBRARIES, Secrets};
use crate::exec::sandbox::{Executable, Program, Role};
use crate::util::text;
use std::path::Path;

const ELF: &[u8] = b"\x7fELF";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";

/// LeakSanitizer needs `ptrace`, and a leak is not what crashed the program.
const SANITIZER_OPTIONS: &str =
    "ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:color=never";

/// The `Err` says why these bytes cannot be run.
pub fn program(role: Role, bytes: Vec<u8>, secrets: &Secrets) -> Result<Program, String> {
    let mut reach = LIBRARIES.to_vec();
    if let Some(script) = bytes.strip_prefix(b"#!") {
        let line = text::one_line(script.split(|&byte| byte == b'\n').next().unwrap_or_default());
        let interpreter = Path::new(line.split_whitespace().next().unwrap_or_default());
        if !interpreter.is_file() || !COMMANDS.iter().any(|folder| interpreter.starts_with(folder))
        {
            let line = text::shortened(&line, 60);
            return Err(format!("its first line, `#!{line}`, names no interpreter of this system"));
        }
        reach.extend(COMMANDS);
    } else if !is_native(&bytes) {
        return Err("it is not an executable for this system".into());
    }
    if role == Role::Tool {
        reach.extend(COMMANDS);
    }
    let environment = (role == Role::Sanitized).then(|| SANITIZER_OPTIONS.into());
    let reach = secrets.spare(reach);
    Ok(Program::new(role, Executable::Bytes(bytes), reach, environment.into_iter().collect()))
}

fn is_native(bytes: &[u8]) -> bool {
    if !cfg!(target_os = "linux") {
        return bytes.starts_with(MACH_O);
    }
    let own_machine = match std::env::consts::ARCH {
        "x86_64" => Some(62),
        "aarch64" => Some(183),
        _ => None,
    };
    let is_program = matches!(number::<2>(bytes, 16), Some(2 | 3));
    bytes.starts_with(ELF)
        && is_program
        && own_machine.is_none_or(|m| number::<2>(bytes, 18) == Some(m))
}

/// The size of the largest segment of a 64-bit ELF file, which holds its global arrays.
pub fn static_memory(bytes: &[u8]) -> u64 {
    const HEADER_BYTES: u64 = 56;
    let table = number::<8>(bytes, 32).filter(|_| bytes.starts_with(ELF));
    let size = |index: u64| number::<8>(bytes, table?.checked_add(index * HEADER_BYTES + 40)?);
    (0..number::<2>(bytes, 56).unwrap_or(0)).filter_map(size).max().unwrap_or(0)
}

fn number<const BYTES: usize>(bytes: &[u8], at: u64) -> Option<u64> {
    let field: &[u8; BYTES] = bytes.get(usize::try_from(at).ok()?..)?.first_chunk()?;
    Some(field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}
