//! Ready executables: whether this system can run one.

use crate::exec::sandbox::reach::COMMANDS;
use crate::util::text;
use elf::ElfBytes;
use elf::abi::{STB_LOCAL, STT_FUNC};
use elf::endian::AnyEndian;
use std::path::Path;

const ELF: &[u8] = b"\x7fELF";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";

/// What kind of program some bytes are.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Native,
    Script,
}

/// The `Err` says why these bytes cannot be run.
pub fn format(bytes: &[u8]) -> Result<Format, String> {
    let Some(script) = bytes.strip_prefix(b"#!") else {
        let refusal = "it is not an executable for this system";
        return if is_native(bytes) { Ok(Format::Native) } else { Err(refusal.into()) };
    };
    let line = text::one_line(script.split(|&byte| byte == b'\n').next().unwrap_or_default());
    let interpreter = Path::new(line.split_whitespace().next().unwrap_or_default());
    if !interpreter.is_file() || !COMMANDS.iter().any(|folder| interpreter.starts_with(folder)) {
        let line = text::shortened(&line, 60);
        return Err(format!("its first line, `#!{line}`, names no interpreter of this system"));
    }
    Ok(Format::Script)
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

fn number<const BYTES: usize>(bytes: &[u8], at: u64) -> Option<u64> {
    let field: &[u8; BYTES] = bytes.get(usize::try_from(at).ok()?..)?.first_chunk()?;
    Some(field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

/// The functions that an ELF object defines for other units.
pub fn functions_in(object: &[u8]) -> Vec<String> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(object);
    let Ok(Some((symbols, names))) = file.and_then(|file| file.symbol_table()) else {
        return Vec::new();
    };
    let shared = symbols.iter().filter(|symbol| {
        symbol.st_symtype() == STT_FUNC && symbol.st_bind() != STB_LOCAL && !symbol.is_undefined()
    });
    shared.filter_map(|symbol| Some(names.get(symbol.st_name as usize).ok()?.into())).collect()
}
