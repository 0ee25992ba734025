fn main() -> std::process::ExitCode {
    percepta::cli::main()
}
