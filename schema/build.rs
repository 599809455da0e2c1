fn main() {
    // The migrations are embedded by a macro, which cannot tell Cargo about new files.
    println!("cargo::rerun-if-changed=../migrations");
}
