//! The binary embeds these folders, and cargo cannot see that by itself.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=scenarios");
}
