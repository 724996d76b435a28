//! The `klotski` command.

fn main() -> std::process::ExitCode {
    klotski::__main()
}
