//! A copy of an executable that is loaded just as it is, but whose code cannot run.

use super::linking;
use anyhow::{Context, Result, bail, ensure};
use elf::ElfBytes;
use elf::abi::*;
use elf::endian::LittleEndian;
use elf::file::{Class, FileHeader};
use elf::segment::ProgramHeader;
use std::ops::Range;

const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2\0";
const PAGE: u64 = 4096;
/// The loader, the libraries and the stack all lie far above this.
pub const OWN_ADDRESSES: u64 = 1 << 32;

/// Twice what a linker makes. Such limits keep the check quick, as no watchdog is over it.
const MOST_SEGMENTS: u16 = 32;

const PT_GNU_SFRAME: u32 = 0x6474_e554;
const FLAGS_IN_HEADER: usize = 4;

pub struct Dormant {
    pub bytes: Vec<u8>,
    /// The pages that a run must make executable again.
    pub code: Range<u64>,
}

impl Dormant {
    /// The `Err` says what is unusual about the executable.
    pub fn new(executable: &[u8]) -> Result<Dormant> {
        let Image { header, segments, .. } = Image::read(executable)?;
        let is_code = |(_, segment): &(usize, &ProgramHeader)| segment.p_flags & PF_X != 0;
        let code: Vec<_> = segments.iter().enumerate().filter(is_code).collect();
        let [(index, code)] = code[..] else { bail!("its code is not in one segment") };
        ensure!((code.p_type, code.p_flags) == (PT_LOAD, PF_R | PF_X), "its code can be changed");
        let mut bytes = executable.to_vec();
        let at = header.e_phoff as usize + index * usize::from(header.e_phentsize);
        bytes[at + FLAGS_IN_HEADER] = PF_R as u8;

        // The copy is what is checked, since that byte could be part of another table too.
        let image = Image::read(&bytes)?;
        image.check_headers()?;
        ensure!(image.contents(image.only(PT_INTERP)?)? == LOADER, "it names another loader");
        // Without this the kernel may let all memory be run.
        image.only(PT_GNU_STACK)?;
        linking::check(&image)?;
        Ok(Dormant { bytes, code: pages(code) })
    }
}

/// An executable as it will be in memory. Sections are ignored, as they are by the loader.
pub struct Image<'a> {
    executable: &'a [u8],
    header: FileHeader<LittleEndian>,
    segments: Vec<ProgramHeader>,
}

impl<'a> Image<'a> {
    fn read(executable: &'a [u8]) -> Result<Image<'a>> {
        let file = ElfBytes::<LittleEndian>::minimal_parse(executable)?;
        let header = file.ehdr;
        let kind = (header.class, header.e_machine, header.e_type);
        ensure!(kind == (Class::ELF64, EM_X86_64, ET_EXEC), "it has no fixed x86-64 addresses");
        ensure!(header.e_phnum <= MOST_SEGMENTS, "it has too many segments");
        let segments = file.segments().context("it has no segments")?.iter().collect();
        let image = Image { executable, header, segments };
        image.check_segments()?;
        Ok(image)
    }

    /// The kernel tells the loader where the headers are, going by the first or the last segment
    /// that holds them. If they themselves say otherwise, the loader shifts every address.
    fn check_headers(&self) -> Result<()> {
        let start = self.header.e_phoff;
        let size = u64::from(self.header.e_phnum) * u64::from(self.header.e_phentsize);
        let first = self.loads().next().context("it loads nothing")?;
        let is_first_alone =
            first.p_offset == 0 && self.loads().skip(1).all(|load| load.p_offset >= start + size);
        let headers = self.only(PT_PHDR)?;
        let place = (headers.p_offset, headers.p_filesz, headers.p_vaddr);
        ensure!(is_first_alone && place == (start, size, first.p_vaddr + start), "false headers");
        self.contents(headers)?;
        self.constants(headers.p_vaddr).map(drop)
    }

    fn check_segments(&self) -> Result<()> {
        let read = [PT_LOAD, PT_PHDR, PT_INTERP, PT_DYNAMIC, PT_GNU_STACK, PT_GNU_RELRO];
        let harmless = [PT_NOTE, PT_GNU_PROPERTY, PT_GNU_EH_FRAME, PT_GNU_SFRAME];
        for segment in &self.segments {
            let kind = segment.p_type;
            ensure!(read.contains(&kind) || harmless.contains(&kind), "a segment of type {kind}");
            let end = segment.p_vaddr.saturating_add(segment.p_memsz);
            let in_file = segment.p_offset.saturating_add(segment.p_filesz);
            ensure!(end < OWN_ADDRESSES, "a segment is among the libraries");
            ensure!(in_file <= self.executable.len() as u64, "a segment is not in the file");
            ensure!(segment.p_filesz <= segment.p_memsz, "a segment is larger than its memory");
        }
        let mut pairs = self.loads().zip(self.loads().skip(1));
        ensure!(pairs.all(|(low, high)| pages(low).end <= pages(high).start), "segments overlap");
        Ok(())
    }

    fn loads(&self) -> impl Iterator<Item = &ProgramHeader> {
        self.segments.iter().filter(|segment| segment.p_type == PT_LOAD)
    }

    /// The one segment of this type.
    pub fn only(&self, kind: u32) -> Result<&ProgramHeader> {
        let found: Vec<_> = self.segments.iter().filter(|segment| segment.p_type == kind).collect();
        let [only] = found[..] else { bail!("{} segments of type {kind}", found.len()) };
        Ok(only)
    }

    /// Fails unless the segment is the same whether it is read from the file or from memory.
    pub fn contents(&self, segment: &ProgramHeader) -> Result<&[u8]> {
        let (_, rest) = self.in_file(segment.p_vaddr)?;
        let end = segment.p_offset + segment.p_filesz;
        ensure!(rest.start == segment.p_offset && end <= rest.end, "a segment is misplaced");
        Ok(&self.executable[rest.start as usize..end as usize])
    }

    /// All from this address to the end of its segment, which no relocation can change.
    pub fn constants(&self, address: u64) -> Result<&[u8]> {
        let (load, rest) = self.in_file(address)?;
        ensure!(load.p_flags & PF_W == 0, "a table of the loader's can be changed");
        Ok(&self.executable[rest.start as usize..rest.end as usize])
    }

    /// Whether these addresses are among the program's own variables.
    pub fn is_writable(&self, addresses: &Range<u64>) -> bool {
        let mut writable = self.loads().filter(|load| load.p_flags & PF_W != 0);
        writable.any(|load| load.p_vaddr <= addresses.start && addresses.end <= memory(load).end)
    }

    /// The segment with this address in it, and where in the file the rest of that is.
    fn in_file(&self, address: u64) -> Result<(&ProgramHeader, Range<u64>)> {
        let mut loads = self.loads();
        let load =
            loads.find(|load| (load.p_vaddr..load.p_vaddr + load.p_filesz).contains(&address));
        let load = load.context("an address is not in the file")?;
        Ok((load, load.p_offset + (address - load.p_vaddr)..load.p_offset + load.p_filesz))
    }
}

/// The addresses that a segment takes up.
pub fn memory(segment: &ProgramHeader) -> Range<u64> {
    segment.p_vaddr..segment.p_vaddr + segment.p_memsz
}

fn pages(segment: &ProgramHeader) -> Range<u64> {
    segment.p_vaddr / PAGE * PAGE..memory(segment).end.next_multiple_of(PAGE)
}
