fn main() -> std::process::ExitCode {
    // Without a desktop, Mesa's device-selection layer prints an error as it looks for Wayland. Only a
    // variable turns the layer off, and it is kept for whoever chooses a GPU through it.
    let wanted = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && wanted.iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    percepta::cli::main()
}
