//! Rebuilds when an embedded file changes, which `include_dir` does not notice by itself.

#[allow(clippy::disallowed_macros, reason = "cargo reads what a build script prints")]
fn main() {
    println!("cargo:rerun-if-changed=rulebooks");
    println!("cargo:rerun-if-changed=stdlib");
}
