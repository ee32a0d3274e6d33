fn main() -> std::process::ExitCode {
    ttygrade::main()
}
