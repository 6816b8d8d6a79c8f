//! The built-in suite is embedded from `cases/`, where Cargo would not notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
