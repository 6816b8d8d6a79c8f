#![cfg(all(target_arch = "x86_64", target_env = "gnu"))]

use super::dormant::Dormant;
use elf::ElfBytes;
use elf::abi::*;
use elf::endian::LittleEndian;
use proptest::prelude::*;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::LazyLock;

const PLAIN: &str = "#include <stdio.h>\nint main(void) { return fputs(\"ran\", stdout) < 0; }\n";

static EXECUTABLE: LazyLock<Vec<u8>> = LazyLock::new(|| build("", &[]));

fn build(more: &str, flags: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), format!("{PLAIN}{more}")).unwrap();
    let mut cc = Command::new("cc");
    let status = cc.args(["-w", "-no-pie", "a.c"]).args(flags).current_dir(&folder).status();
    assert!(status.unwrap().success());
    std::fs::read(folder.path().join("a.out")).unwrap()
}

fn refusal(executable: &[u8]) -> String {
    Dormant::new(executable).map_or_else(|cause| cause.to_string(), |_| "none".into())
}

/// The plain executable, with bytes changed at this offset in a section.
fn patched(section: &str, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut copy = EXECUTABLE.clone();
    let at = header(section).sh_offset as usize + offset;
    copy[at..at + bytes.len()].copy_from_slice(bytes);
    copy
}

fn header(section: &str) -> elf::section::SectionHeader {
    let file = ElfBytes::<LittleEndian>::minimal_parse(&EXECUTABLE).unwrap();
    file.section_header_by_name(section).unwrap().unwrap()
}

#[test]
fn a_dormant_copy_differs_in_one_byte_and_cannot_run() {
    let Dormant { bytes, code } = Dormant::new(&EXECUTABLE).unwrap();
    assert_eq!(bytes.iter().zip(&*EXECUTABLE).filter(|(copy, own)| copy != own).count(), 1);
    assert!(code.contains(&header(".text").sh_addr));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("written");
    std::fs::write(&path, bytes).unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o700)).unwrap();
    // A copy, since another test's child may still hold that file open for writing.
    let script = "ulimit -c 0; cp written dormant; exec ./dormant";
    let ran = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
    assert_eq!(ran.status.signal(), Some(libc::SIGSEGV));
    assert_eq!(ran.stdout, b"");
}

#[test]
fn what_a_compiler_can_be_asked_for_is_refused() {
    let requests: [(&str, &[&str], &str); 8] = [
        ("", &["-fPIE", "-pie"], "no fixed x86-64 addresses"),
        ("", &["-Wl,-z,execstack"], "its code is not in one segment"),
        ("", &["-Wl,--dynamic-linker=../program"], "another loader"),
        ("", &["-Wl,-rpath=."], "it has the tag"),
        ("", &["-Wl,--no-as-needed", "-lresolv"], "it needs libresolv"),
        ("void again(void) { execl(\"/proc/self/exe\", \"\", 0); }", &[], "run itself again"),
        ("_Thread_local int own;", &[], "a segment of type 7"),
        ("char **environ; void use(void) { environ = 0; }", &[], "environ of its own"),
    ];
    for (more, flags, cause) in requests {
        let refusal = refusal(&build(more, flags));
        assert!(refusal.contains(cause), "{more} {flags:?}: {refusal}");
    }
}

#[test]
fn what_only_a_forged_table_asks_for_is_refused() {
    let in_the_loader = 0x7fff_f7ff_d000_u64.to_le_bytes();
    let forgeries = [
        (patched(".rela.dyn", 0, &in_the_loader), "write elsewhere"),
        (patched(".rela.dyn", 0, &header(".dynamic").sh_addr.to_le_bytes()), "write elsewhere"),
        (patched(".rela.plt", 0, &header(".dynsym").sh_addr.to_le_bytes()), "write elsewhere"),
        (patched(".rela.dyn", 8, &R_X86_64_IRELATIVE.to_le_bytes()), "relocation of type 37"),
        // The first symbol after the empty one: its type, and then its value.
        (patched(".dynsym", 24 + 4, &[STB_GLOBAL << 4 | STT_GNU_IFUNC]), "an unusual symbol"),
        (patched(".dynsym", 24 + 8, &in_the_loader), "of its own"),
        (patched(".dynamic", 0, &DT_AUDIT.to_le_bytes()), "it has the tag"),
        (patched(".dynamic", 0, &DT_SYMTAB.to_le_bytes()), "two tags"),
        (patched(".rela.plt", 12, &5000_u32.to_le_bytes()), "too many symbols"),
        (patched(".gnu.hash", 4, &[0xff, 0xff]), "a chain starts outside"),
    ];
    for (executable, cause) in forgeries {
        assert!(refusal(&executable).contains(cause), "{cause}: {}", refusal(&executable));
    }
}

#[test]
fn headers_that_are_loaded_twice_are_refused() {
    let file = ElfBytes::<LittleEndian>::minimal_parse(&EXECUTABLE).unwrap();
    let note = file.segments().unwrap().iter().position(|each| each.p_type == PT_NOTE).unwrap();
    let at = file.ehdr.e_phoff as usize + note * usize::from(file.ehdr.e_phentsize);
    let kind = u64::from(PT_LOAD) | u64::from(PF_R) << 32;
    let second_load =
        [kind, 0, 0x80_0000, 0x80_0000, 4096, 4096, 4096].map(u64::to_le_bytes).concat();
    let mut forged = EXECUTABLE.clone();
    forged[at..at + second_load.len()].copy_from_slice(&second_load);
    assert_eq!(refusal(&forged), "false headers");
}

proptest! {
    #![proptest_config(crate::util::seeded(3000))]

    #[test]
    fn a_damaged_executable_is_refused_or_has_no_code_left(
        damage in prop::collection::vec((0..1400_usize, any::<u8>()), 1..6),
    ) {
        let mut executable = EXECUTABLE.clone();
        for (at, byte) in damage {
            executable[at] = byte;
        }
        if let Ok(Dormant { bytes, .. }) = Dormant::new(&executable) {
            let file = ElfBytes::<LittleEndian>::minimal_parse(&bytes).unwrap();
            prop_assert!(file.segments().unwrap().iter().all(|each| each.p_flags & PF_X == 0));
        }
    }
}
