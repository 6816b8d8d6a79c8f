//! Whether all that an executable asks of the dynamic loader is what a plain C program does.
//!
//! The loader acts on these tables before any library's constructor, and with assembly a student
//! can put anything in them. So only what is known to be harmless is accepted: nothing that has the
//! loader call an address, write outside the program, or take a name of the C library's from it.

use super::dormant::{Image, OWN_ADDRESSES, memory};
use anyhow::{Context, Result, ensure};
use elf::abi::*;
use elf::dynamic::DynamicTable;
use elf::endian::LittleEndian;
use elf::file::Class::ELF64;
use elf::parse::ParsingTable;
use elf::relocation::RelaIterator;
use elf::string_table::StringTable;
use elf::symbol::SymbolTable;
use std::collections::HashMap;

const LIBRARIES: [&str; 2] = ["libc.so.6", "libm.so.6"];

/// Variables that a program may share with the C library, which does not use them as it starts.
const SHARED_VARIABLES: [&str; 7] =
    ["stdin", "stdout", "stderr", "_IO_stdin_used", "__bss_start", "_edata", "_end"];

/// A program's constructors are called from its own start, so in a run. `DT_PREINIT_ARRAY` is not.
#[rustfmt::skip]
const TAGS: [i64; 25] = [
    DT_NEEDED, DT_INIT, DT_FINI, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, DT_FINI_ARRAY, DT_FINI_ARRAYSZ,
    DT_GNU_HASH, DT_HASH, DT_STRTAB, DT_STRSZ, DT_SYMTAB, DT_SYMENT, DT_DEBUG, DT_PLTGOT, DT_PLTREL,
    DT_JMPREL, DT_PLTRELSZ, DT_RELA, DT_RELASZ, DT_RELAENT, DT_VERNEED, DT_VERNEEDNUM, DT_VERSYM,
    DT_BIND_NOW,
];

/// Each puts one word in place. `R_X86_64_IRELATIVE` would call the program to ask for it.
const RELOCATIONS: [u32; 4] = [R_X86_64_64, R_X86_64_COPY, R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT];
const RELOCATION_BYTES: u64 = 24;
const WORD: u64 = 8;

/// A student's program has a few dozen.
const MOST_SYMBOLS: usize = 1024;
const MOST_NAME_BYTES: usize = 16 << 10;

/// The `Err` says what is unusual.
pub fn check(image: &Image) -> Result<()> {
    let dynamic = Dynamic::read(image)?;
    let names = dynamic.table(DT_STRTAB)?;
    let names = StringTable::new(&names[..names.len().min(MOST_NAME_BYTES)]);
    for &name in &dynamic.needed {
        let name = names.get(name as usize)?;
        ensure!(LIBRARIES.contains(&name), "it needs {name}");
    }
    dynamic.table(DT_VERNEED)?;
    dynamic.table(DT_VERSYM)?;
    // The loader keeps three words of its own there.
    dynamic.check_target(dynamic.value(DT_PLTGOT)?, 3 * WORD)?;

    let count = dynamic.check_relocations()?.max(dynamic.count_hashed_symbols()?);
    ensure!(count <= MOST_SYMBOLS, "it has too many symbols");
    let symbols = SymbolTable::new(LittleEndian, ELF64, dynamic.table(DT_SYMTAB)?);
    for index in 0..count {
        let symbol = symbols.get(index)?;
        let name = names.get(symbol.st_name as usize)?;
        let is_import = symbol.is_undefined() && symbol.st_value == 0;
        let is_variable = matches!(symbol.st_symtype(), STT_OBJECT | STT_NOTYPE);
        let is_plain = is_variable || is_import && symbol.st_symtype() == STT_FUNC;
        ensure!(is_import || SHARED_VARIABLES.contains(&name), "it has a {name} of its own");
        ensure!(is_plain && symbol.st_size <= WORD, "{name} is an unusual symbol");
        // `/proc/self/exe` would be the dormant copy.
        ensure!(!name.starts_with("exec") && name != "fexecve", "it may run itself again");
    }
    Ok(())
}

/// An executable's dynamic section.
struct Dynamic<'a> {
    image: &'a Image<'a>,
    values: HashMap<i64, u64>,
    needed: Vec<u64>,
}

impl<'a> Dynamic<'a> {
    fn read(image: &'a Image) -> Result<Dynamic<'a>> {
        let entries =
            DynamicTable::new(LittleEndian, ELF64, image.contents(image.only(PT_DYNAMIC)?)?);
        ensure!(entries.iter().any(|entry| entry.d_tag == DT_NULL), "its tags have no end");
        let mut dynamic = Dynamic { image, values: HashMap::new(), needed: Vec::new() };
        for entry in entries.iter().take_while(|entry| entry.d_tag != DT_NULL) {
            let tag = entry.d_tag;
            let value = entry.d_val();
            let binds_now =
                matches!((tag, value as i64), (DT_FLAGS, DF_BIND_NOW) | (DT_FLAGS_1, DF_1_NOW));
            ensure!(TAGS.contains(&tag) || binds_now, "it has the tag {tag}");
            ensure!(value < OWN_ADDRESSES, "the tag {tag} points among the libraries");
            match tag {
                DT_NEEDED => dynamic.needed.push(value),
                _ => ensure!(dynamic.values.insert(tag, value).is_none(), "two tags {tag}"),
            }
        }
        Ok(dynamic)
    }

    fn value(&self, tag: i64) -> Result<u64> {
        self.values.get(&tag).copied().with_context(|| format!("it lacks the tag {tag}"))
    }

    fn table(&self, tag: i64) -> Result<&'a [u8]> {
        self.image.constants(self.value(tag)?)
    }

    /// The loader may write only to the program's variables, and not to what was checked here.
    fn check_target(&self, address: u64, bytes: u64) -> Result<()> {
        let target = address..address.saturating_add(bytes);
        let tags = memory(self.image.only(PT_DYNAMIC)?);
        let is_apart = target.end <= tags.start || tags.end <= target.start;
        ensure!(is_apart && self.image.is_writable(&target), "it has the loader write elsewhere");
        Ok(())
    }

    /// How many symbols they may refer to.
    fn check_relocations(&self) -> Result<usize> {
        ensure!(self.value(DT_PLTREL)? == DT_RELA as u64, "its relocations are of another form");
        let mut count = 0;
        for (start, size) in [(DT_RELA, DT_RELASZ), (DT_JMPREL, DT_PLTRELSZ)] {
            let size = self.value(size)?;
            ensure!(size <= MOST_SYMBOLS as u64 * RELOCATION_BYTES, "it has too many relocations");
            let table = self.table(start)?.get(..size as usize);
            let table = table.filter(|_| size % RELOCATION_BYTES == 0).context("a broken table")?;
            for relocation in RelaIterator::new(LittleEndian, ELF64, table) {
                let kind = relocation.r_type;
                ensure!(RELOCATIONS.contains(&kind), "it has a relocation of type {kind}");
                self.check_target(relocation.r_offset, WORD)?;
                count = count.max(relocation.r_sym as usize + 1);
            }
        }
        Ok(count)
    }

    /// How many symbols a library could find in it by name: up to the end of the last chain.
    fn count_hashed_symbols(&self) -> Result<usize> {
        let words = ParsingTable::<_, u32>::new(LittleEndian, ELF64, self.table(DT_GNU_HASH)?);
        let word = |index| words.get(index).map(|word| word as usize);
        let first_symbol = word(1)?;
        let buckets = 4 + 2 * word(2)?;
        let chains = buckets + word(0)?;
        let mut last = 0;
        for bucket in buckets..chains {
            let start = word(bucket)?;
            ensure!(start == 0 || start >= first_symbol, "a chain starts outside the table");
            last = last.max(start);
        }
        while last != 0 && word(chains + last - first_symbol)? & 1 == 0 {
            last += 1;
        }
        Ok(last + 1)
    }
}
