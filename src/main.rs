//! The `rules` command.

// Loading a book makes many small allocations, and the system's allocator spends much of its time on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rules::cli::main()
}
