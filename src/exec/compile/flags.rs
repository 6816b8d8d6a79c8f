//! The flags that make every compiler treat a first-year program alike.

/// What clang 15 and later refuse in old-style C, though it is what many textbooks teach.
const CLANG_LENIENCE: [&str; 7] = [
    "implicit-int",
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-type",
    "return-mismatch",
];

/// Which compiler it is, with its major version.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Release {
    Gcc(u32),
    Clang(u32),
}

impl Release {
    /// Reads a line such as "gcc version 12.2.0 (Debian 12.2.0-14)".
    pub fn parse(line: &str) -> Option<Release> {
        let (name, number) = line.split_once(" version ")?;
        let major = number.split(|c: char| !c.is_ascii_digit()).next()?.parse().unwrap_or(0);
        if name.ends_with("gcc") {
            return Some(Release::Gcc(major));
        }
        name.ends_with("clang").then_some(Release::Clang(major))
    }

    /// Whether it can start a local variable that has no value at 0.
    pub fn can_zero_variables(self) -> bool {
        matches!(self, Release::Gcc(12..) | Release::Clang(8..))
    }

    /// What makes it call the monitor at each access to memory, and at each overflow. It is asked as
    /// for a kernel, or past its driver, so that no sanitizer's library is linked.
    pub fn monitor_flags(self) -> Vec<String> {
        let flags = match self {
            Release::Gcc(_) => {
                "-fasan-shadow-offset=0x7fff8000 --param=asan-stack=1 --param=asan-globals=1 \
                 --param=asan-instrumentation-with-call-threshold=0 --param=asan-instrument-allocas=1 \
                 -fsanitize-address-use-after-scope -Wp,-fsanitize=signed-integer-overflow"
            }
            Release::Clang(_) => {
                "-mllvm -asan-mapping-offset=0x7fff8000 -mllvm -asan-stack=1 -mllvm -asan-globals=1 \
                 -mllvm -asan-instrumentation-with-call-threshold=0 \
                 -Xclang -fsanitize-address-use-after-scope -Xclang -fsanitize=signed-integer-overflow \
                 -Xclang -fsanitize-recover=signed-integer-overflow"
            }
        };
        let shared =
            "-w -O0 -fno-lto -fno-common -fno-asynchronous-unwind-tables -fsanitize=kernel-address";
        shared.split(' ').chain(flags.split(' ')).map(String::from).collect()
    }

    /// A task's own flags come after these, and so override them.
    pub fn flags(self) -> Vec<String> {
        let mut flags = vec![
            "-fdiagnostics-color=never",
            "-fno-stack-protector",
            "-U_FORTIFY_SOURCE",
            // From gcc 15 the default is C23, in which `bool` is taken and `f()` has no parameters.
            "-std=gnu17",
            // These two are so on x86-64 anyway, but not on Arm.
            "-fsigned-char",
            "-ffp-contract=off",
        ];
        if cfg!(target_os = "linux") {
            // Each of these shortens every start of the program.
            flags.extend(["-no-pie", "-Wl,--as-needed"]);
        }
        if self.can_zero_variables() {
            flags.push("-ftrivial-auto-var-init=zero");
        }
        match self {
            // Before version 14 gcc accepts old-style C anyway, and warns about this flag.
            Release::Gcc(14..) => flags.push("-fpermissive"),
            Release::Clang(8..16) => flags
                .push("-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang"),
            _ => {}
        }
        let mut flags: Vec<String> = flags.into_iter().map(String::from).collect();
        if let Release::Clang(_) = self {
            flags.push("-Wno-unknown-warning-option".into());
            flags.extend(CLANG_LENIENCE.map(|name| format!("-Wno-error={name}")));
            // gcc refuses `const int R = 6; int b[R];` outside a function, and `case R:`.
            flags.push("-Werror=gnu-folding-constant".into());
        }
        flags
    }
}
