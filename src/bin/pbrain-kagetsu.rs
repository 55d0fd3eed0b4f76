//! The engine, for hosts that speak the Gomocup protocol.

fn main() -> std::process::ExitCode {
    kagetsu::app::cli::brain_main()
}
