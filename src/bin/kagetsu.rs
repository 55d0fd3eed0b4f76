//! The command line.

fn main() -> std::process::ExitCode {
    kagetsu::cli::main()
}
