//! The command line.

fn main() -> std::process::ExitCode {
    kagetsu::app::cli::main()
}
