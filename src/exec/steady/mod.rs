//! The library that is loaded into students' programs, so that one run is like the next.
//! `steady.c` says what it does, `tree.c` serves programs of several processes, `server.c` forks
//! the runs, and `loops.c` proves a loop endless. The course's own compiler builds it.

use crate::c::Sources;

/// Only the dynamic loader of Linux is asked to load it.
pub const IS_SUPPORTED: bool = cfg!(target_os = "linux");

/// Whatever flags came with the compiler's name, these make a plain shared library.
#[rustfmt::skip]
pub const FLAGS: [&str; 12] = [
    "-std=gnu17", "-O1", "-w", "-fno-builtin", "-fno-sanitize=all", "-U_FILE_OFFSET_BITS", "-fPIC",
    "-shared", "-nostartfiles", "-s", "-Wl,-z,now", "-ldl",
];

/// Its text.
pub const SOURCE: &str = concat!(
    include_str!("steady.c"),
    include_str!("tree.c"),
    include_str!("server.c"),
    include_str!("loops.c")
);

/// Its text, ready to build.
pub fn sources() -> Sources {
    Sources::of_text("steady.c", SOURCE)
}
