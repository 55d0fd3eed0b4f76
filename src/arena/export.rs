//! A match game as the files that other programs open.

use super::Definition;
use super::play::Played;
use crate::board::Colour;
use crate::sgf;

/// Piskvork's format, as the Gomocup judge writes it, with the reason on a last line.
pub fn psq(definition: &Definition, game: &Played) -> String {
    let size = definition.conditions.size;
    let mut lines = vec![format!("Piskvorky {size}, 11:11, 0")];
    lines.extend(game.moves.iter().map(|timed| {
        let (x, y) = size.coordinates_from_top(timed.point);
        format!("{},{},{}", x + 1, y + 1, timed.ms)
    }));
    lines.extend([game.black, game.white].map(|engine| psq_text(&definition.names[engine])));
    lines.extend(["-1".to_owned(), psq_text(&game.reason)]);
    lines.join("\r\n") + "\r\n"
}

/// One line that no reader takes for a move.
fn psq_text(text: &str) -> String {
    let line: String =
        text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    if line.starts_with(char::is_alphabetic) { line } else { format!("\"{line}\"") }
}

pub fn sgf(definition: &Definition, game: &Played) -> String {
    let (rule, size) = (definition.conditions.rule, definition.conditions.size);
    let result = match game.winner {
        None => "0".to_owned(),
        Some(winner) => format!(
            "{}+{}",
            if winner == game.black { 'B' } else { 'W' },
            if game.forfeit { "F" } else { "" }
        ),
    };
    let [black, white] =
        [game.black, game.white].map(|engine| sgf::text(&definition.names[engine]));
    let mut text = format!(
        "(;{}\nGN[{}]PB[{black}]PW[{white}]RE[{result}]GC[{}]",
        sgf::header(rule, size),
        game.number + 1,
        sgf::text(&game.reason),
    );
    for (index, timed) in game.moves.iter().enumerate() {
        let comment = if index < game.opening {
            "opening move".to_owned()
        } else {
            format!("{}ms", timed.ms)
        };
        text += &format!(
            "\n;{}[{}]C[{comment}]",
            sgf::colour(Colour::after(index)),
            sgf::point(size, timed.point)
        );
    }
    text + ")\n"
}
