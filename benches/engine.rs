//! The inner loops of the engine: `cargo bench`.

use criterion::{Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("engine");
    for (name, operations, mut workload) in kagetsu::app::cli::workloads::all() {
        group.throughput(Throughput::Elements(operations));
        group.bench_function(name, |bencher| bencher.iter(&mut workload));
    }
    group.finish();
    criterion.final_summary();
}
