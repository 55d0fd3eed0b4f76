//! Lets two levels play under Soosõrv-8, reviews the game, and prints it as SGF with remarks:
//! `cargo run --release --example study`

use kagetsu::{Format, Level, Limits, Options, Player, ProcedureGame, Record, Review, Rule, Size};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut players = [Level::new(4)?, Level::new(7)?].map(|level| {
        let mut options = Options::default();
        options.level = level;
        Player::new(options)
    });
    let mut game = ProcedureGame::new("soosorv-8".parse()?, Rule::Renju, Size::default())?;
    let limits = Limits::nodes(20_000);
    while game.game().outcome().is_none() {
        for action in players[game.actor()].choose(&game, &limits)? {
            game.play(action)?;
        }
    }
    let review = Review::of(&Record::from(&game), &Options::default(), &limits)?;
    eprintln!("{}\n{}", game.game(), review.conclusion());
    print!("{}", String::from_utf8(Record::write(&[review.to_record()], Format::Sgf)?.bytes)?);
    Ok(())
}
