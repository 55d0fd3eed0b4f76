//! Commands, and how they are parsed.

use std::io::BufRead;

use super::lines::{LineError, read_line};
use crate::board::{Size, SizeError};
use crate::game::MoveError;

/// Two numbers as the host wrote them.
pub type Coordinates = (i64, i64);

/// Whose a stone of `BOARD` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Mover,
    Opponent,
    Nobody,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Start(Size),
    Restart,
    Begin,
    Turn(Coordinates),
    Play(Coordinates),
    Takeback(Coordinates),
    Board {
        stones: Vec<(Coordinates, Owner)>,
        think: bool,
    },
    Swap2(Vec<Coordinates>),
    /// A key in lower case, and its value. Keys with other values than numbers are ignored.
    Info(String, i64),
    About,
    Stop,
    End,
    YixinGreeting,
    ShowFouls,
    ClearHash,
    BestLines(usize),
    /// Understood, but with no effect and no reply.
    Ignored,
}

/// The reply to a command that was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("UNKNOWN command {0}")]
    Unknown(String),
    #[error("ERROR {0}")]
    Line(#[from] LineError),
    #[error("ERROR {0}")]
    Size(#[from] SizeError),
    #[error("ERROR {0}")]
    Move(#[from] MoveError),
    #[error("ERROR expected {0}")]
    Expected(&'static str),
    #[error("ERROR there is no board before START")]
    NotStarted,
    #[error("ERROR rule {0} is not supported")]
    Rule(i64),
    #[error("ERROR {},{} is {}", .0.0, .0.1, .1)]
    Point(Coordinates, &'static str),
}

/// The next whole command, with the lines of its list; `None` at the end of the input.
pub fn read_command(input: &mut impl BufRead) -> Option<Result<Command, Refusal>> {
    Some(read_line(input)?.map_err(Refusal::from).and_then(|line| {
        log::debug!("< {line}");
        parse(&line, input)
    }))
}

fn parse(line: &str, input: &mut impl BufRead) -> Result<Command, Refusal> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let word = word.to_ascii_lowercase();
    Ok(match word.as_str() {
        "start" | "rectstart" => Command::Start(size(rest)?),
        "restart" => Command::Restart,
        "begin" => Command::Begin,
        "turn" => Command::Turn(coordinates(rest)?),
        "play" => Command::Play(coordinates(rest)?),
        "takeback" => Command::Takeback(coordinates(rest)?),
        "board" | "yxboard" => list(input, stone)?
            .map_or(Command::End, |stones| Command::Board { stones, think: word == "board" }),
        "swap2board" => list(input, coordinates)?.map_or(Command::End, Command::Swap2),
        "info" => info(rest).unwrap_or(Command::Ignored),
        "about" => Command::About,
        "yxstop" | "stop" => Command::Stop,
        "end" => Command::End,
        "yxshowinfo" => Command::YixinGreeting,
        "yxshowforbid" => Command::ShowFouls,
        "yxhashclear" => Command::ClearHash,
        "yxnbest" => {
            Command::BestLines(rest.trim().parse().map_err(|_| Refusal::Expected("a count"))?)
        }
        // Yixin-Board sends these after every move, unasked.
        "yxquerydatabaseall" | "yxquerydatabaseallt" => {
            list(input, |_| Ok(()))?.map_or(Command::End, |_| Command::Ignored)
        }
        _ => {
            let printable = |letter: char| if letter.is_ascii_graphic() { letter } else { '?' };
            return Err(Refusal::Unknown(word.chars().take(32).map(printable).collect()));
        }
    })
}

/// Reads up to `DONE` even if a line is bad, so that the list draws one error and no more.
/// `None` if the host ends the conversation instead.
fn list<T>(
    input: &mut impl BufRead,
    item: fn(&str) -> Result<T, Refusal>,
) -> Result<Option<Vec<T>>, Refusal> {
    let mut items = Ok(Vec::new());
    while let Some(line) = read_line(input) {
        match line {
            Ok(line) if line.eq_ignore_ascii_case("done") => return items.map(Some),
            Ok(line) if line.eq_ignore_ascii_case("end") => break,
            line => {
                items = items.and_then(|mut items| {
                    log::debug!("< {}", line.as_deref().unwrap_or_default());
                    items.push(item(&line?)?);
                    match items.len() > Size::MAX_AREA {
                        true => Err(Refusal::Expected("no more stones than points")),
                        false => Ok(items),
                    }
                });
            }
        }
    }
    Ok(None)
}

fn numbers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let words = text.split(|letter: char| letter == ',' || letter.is_whitespace());
    let numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse().ok());
    numbers.collect::<Option<Vec<i64>>>()?.try_into().ok()
}

fn size(text: &str) -> Result<Size, SizeError> {
    let [width, height] =
        numbers(text).or_else(|| numbers(text).map(|[side]| [side, side])).ok_or(SizeError)?;
    Size::new(width.try_into().unwrap_or(0), height.try_into().unwrap_or(0))
}

fn coordinates(text: &str) -> Result<Coordinates, Refusal> {
    numbers(text).map(Coordinates::from).ok_or(Refusal::Expected("a point as x,y"))
}

fn stone(text: &str) -> Result<(Coordinates, Owner), Refusal> {
    match numbers(text) {
        Some([x, y, 1]) => Ok(((x, y), Owner::Mover)),
        Some([x, y, 2]) => Ok(((x, y), Owner::Opponent)),
        Some([x, y, 3]) => Ok(((x, y), Owner::Nobody)),
        _ => Err(Refusal::Expected("a stone as x,y,1 or x,y,2 or x,y,3")),
    }
}

fn info(text: &str) -> Option<Command> {
    let (key, value) = text.trim().split_once(char::is_whitespace)?;
    // Through a float, so that a number beyond 64 bits saturates.
    let value = value.trim().parse::<f64>().ok().filter(|value| value.is_finite())?;
    Some(Command::Info(key.to_ascii_lowercase(), value as i64))
}
