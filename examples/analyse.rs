//! Searches a renju position until Enter is pressed: `cargo run --release --example analyse h8 h9 i9`

use kagetsu::{Engine, Game, Limits, Rule, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new(Rule::Renju, Size::default());
    for point in std::env::args().skip(1) {
        game.play(point.parse()?)?;
    }
    println!("{game}\nPress Enter to stop.");

    let limits = Limits::default();
    let stop = limits.stop.clone();
    std::thread::spawn(move || {
        std::io::stdin().lines().next();
        stop.raise();
    });
    let analysis = Engine::default().search_with_progress(&game, &limits, |so_far| {
        println!("depth {}: {} {}", so_far.depth, so_far.best_move(), so_far.score());
    })?;
    println!("The best move is {}.", analysis.best_move());
    Ok(())
}
