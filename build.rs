//! Rebuilds when an embedded file changes, which `include_dir` does not notice by itself.

fn main() {
    println!("cargo:rerun-if-changed=rulebooks");
    println!("cargo:rerun-if-changed=stdlib");
}
