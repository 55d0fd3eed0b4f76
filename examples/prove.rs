//! Lets the engine play itself until one side has a proven win: `cargo run --release --example prove`

use kagetsu::{Engine, Game, Limits, Mode, Rule, Size, Verdict, solve};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new(Rule::Freestyle, Size::default());
    let (mut engine, limits) = (Engine::default(), Limits::nodes(20_000));
    while game.outcome().is_none() {
        let solution = solve(&game, Mode::Vct, engine.options(), &limits)?;
        if solution.verdict == Verdict::Win {
            let line: Vec<String> = solution.line.iter().map(ToString::to_string).collect();
            println!("{game}\n{} wins: {}", game.side_to_move(), line.join(" "));
            return Ok(());
        }
        game.play(engine.search(&game, &limits)?.best_move())?;
    }
    println!("{game}\nNeither side had a win.");
    Ok(())
}
