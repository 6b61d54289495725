//! The `polydens` command.

fn main() -> std::process::ExitCode {
    polydens_cli::main()
}
