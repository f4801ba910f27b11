//! The library's own parts, for tuning: `cargo bench --bench library`.

#[path = "support/graph.rs"]
mod graph;

use divan::{Bencher, black_box};
use rules::{Depth, Loader, MemoryFiles, Rulebook, Value};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    divan::main();
}

fn gamma() -> Rulebook {
    Loader::new(&MemoryFiles::new()).example("Yuna").load("gamma").unwrap()
}

#[divan::bench(args = [10_000, 100_000], sample_count = 10)]
fn load_check_and_compute(bencher: Bencher, size: usize) {
    let rules = graph::graph(size);
    let (book, total) = (graph::book(&rules), graph::values(&rules, None).iter().sum());
    bencher.bench(|| assert_eq!(graph::character(&book).get("total"), Ok(Value::Int(total))));
}

#[divan::bench]
fn change_one_input(bencher: Bencher) {
    let (mut character, names) = (graph::character(&graph::book(&graph::graph(10_000))), graph::names(graph::BLOCK));
    let mut inputs = (1..=20).cycle();
    bencher.bench_local(|| graph::update(&mut character, inputs.next().unwrap(), &names));
}

#[divan::bench(sample_count = 20)]
fn load_gamma() -> Rulebook {
    gamma()
}

#[divan::bench(sample_count = 20)]
fn level_20_sheet(bencher: Bencher) {
    let gamma = gamma();
    bencher.bench(|| gamma.character("Yuna").unwrap().sheet());
}

#[divan::bench(sample_count = 20)]
fn level_20_sheet_after_a_change(bencher: Bencher) {
    let (mut yuna, mut damage) = (gamma().character("Yuna").unwrap(), 0..);
    bencher.bench_local(|| {
        yuna.set(&format!("damage_taken = {}", damage.next().unwrap())).unwrap();
        yuna.sheet()
    });
}

#[divan::bench]
fn explain_magic_points(bencher: Bencher) {
    let mut yuna = gamma().character("Yuna").unwrap();
    bencher.bench_local(|| yuna.explain(black_box("mp"), Depth::All));
}
