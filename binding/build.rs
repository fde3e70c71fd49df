//! Sets the linker flags that a Node addon needs.

fn main() {
    napi_build::setup();
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        // The default name is the library's full path on the build machine.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/dsh-unloop.node");
    }
}
