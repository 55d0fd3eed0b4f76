//! From lines to commands.

use std::io::BufRead;

use super::command::{BlockChange, Coordinates, DatabaseCommand, HostCommand, Owner, Refusal};
use super::database_parse;
use super::fields::{coordinates, first_word, list, numbers, path};
use super::lines::read_raw_line;
use crate::games::procedure::{Action, Procedure};
use crate::games::tricolour::ColouredRule;
use crate::position::board::{Colour, Size, SizeError};

/// The next whole command, with the lines of its list; `None` at the end of the input.
pub fn read_command(input: &mut impl BufRead) -> Option<Result<HostCommand, Refusal>> {
    let is_blank =
        |line: &Result<String, _>| line.as_ref().is_ok_and(|line| line.trim().is_empty());
    let line = std::iter::from_fn(|| read_raw_line(input)).find(|line| !is_blank(line))?;
    Some(line.map_err(Refusal::from).and_then(|line| {
        log::debug!("< {}", line.trim());
        parse(&line, input)
    }))
}

fn parse(line: &str, input: &mut impl BufRead) -> Result<HostCommand, Refusal> {
    let (word, raw) = first_word(line);
    let (word, rest) = (word.to_ascii_lowercase(), raw.trim());
    Ok(match word.as_str() {
        "start" if numbers::<2>(rest).is_some() => HostCommand::StartWithSides(size(rest)?),
        "start" | "rectstart" => HostCommand::Start(size(rest)?),
        "restart" => HostCommand::Restart,
        "begin" => HostCommand::Begin,
        "turn" => HostCommand::Turn(coordinates(rest)?),
        "play" => HostCommand::Play(coordinates(rest)?),
        "takeback" => HostCommand::Takeback(coordinates(rest)?),
        "board" | "yxboard" => list(input, stone)?.map_or(HostCommand::End, |stones| {
            HostCommand::Board { stones, think: word == "board" }
        }),
        "swapboard" | "swap2board" => {
            let procedure = if word == "swapboard" { Procedure::SWAP } else { Procedure::SWAP2 };
            list(input, coordinates)?
                .map_or(HostCommand::End, |moves| HostCommand::SwapBoard(procedure, moves))
        }
        "steps" => match (list(input, action)?, ColouredRule::named(rest)) {
            (Some(actions), Some(rule)) => HostCommand::ColouredSteps(rule, actions),
            (Some(actions), None) => HostCommand::Steps(rest.parse()?, actions),
            (None, _) => HostCommand::End,
        },
        "info" => info(rest).unwrap_or(HostCommand::Ignored),
        "about" => HostCommand::About,
        "yxstop" | "stop" => HostCommand::Stop,
        "end" => HostCommand::End,
        _ => match database_parse::parse(&word, raw, input) {
            Some(command) => command?.map_or(HostCommand::End, HostCommand::Database),
            None => parse_yixin(&word, rest, input)?,
        },
    })
}

fn parse_yixin(word: &str, rest: &str, input: &mut impl BufRead) -> Result<HostCommand, Refusal> {
    let mut with_points = |command: &dyn Fn(Vec<Coordinates>) -> Result<HostCommand, Refusal>| {
        list(input, coordinates)?.map_or(Ok(HostCommand::End), command)
    };
    let number = || numbers(rest).map(|[number]| number).ok_or(Refusal::Expected("a number"));
    let (is_added, step) =
        (!word.ends_with("undo"), word.bytes().last().map_or(0, |digit| usize::from(digit % 16)));
    Ok(match word {
        "yxshowinfo" => HostCommand::YixinGreeting,
        "yxshowforbid" => HostCommand::ShowFouls,
        "yxhashclear" => HostCommand::ClearHash,
        "yxshowhashusage" => HostCommand::ShowHashUsage,
        "yxhashdump" => path(input)?.map_or(HostCommand::End, HostCommand::DumpHash),
        "yxhashload" => path(input)?.map_or(HostCommand::End, HostCommand::LoadHash),
        "yxnbest" => {
            HostCommand::BestLines(number()?.try_into().map_err(|_| Refusal::Expected("a count"))?)
        }
        "yxsearchdefend" => HostCommand::BestLines(usize::MAX),
        "yxbalanceone" | "yxbalancetwo" => HostCommand::Balance {
            stones: if word == "yxbalanceone" { 1 } else { 2 },
            score: if rest.is_empty() { 0 } else { number()?.clamp(-4000, 4000) as i32 },
        },
        "yxblock" | "yxblockundo" => {
            with_points(&|points| Ok(HostCommand::Block(BlockChange::Points(points, is_added))))?
        }
        "yxblockpath" | "yxblockpathundo" => {
            with_points(&|path| Ok(HostCommand::Block(BlockChange::Path(path, is_added))))?
        }
        "yxblockreset" => HostCommand::Block(BlockChange::NoPoints),
        "yxblockpathreset" => HostCommand::Block(BlockChange::NoPaths),
        "yxforbid" => HostCommand::Block(
            ban(rest).ok_or(Refusal::Expected("add or del, a row, a column, and 0 or 1"))?,
        ),
        "yxswap2step1" | "yxswap2step2" | "yxswap2step3" => HostCommand::Swap2Step(step),
        "yxsoosorvstep1" => HostCommand::SoosorvStep { step, offers: 0, points: Vec::new() },
        "yxsoosorvstep2" | "yxsoosorvstep3" | "yxsoosorvstep4" | "yxsoosorvstep5"
        | "yxsoosorvstep6" => {
            let offers = number().ok().and_then(|number| number.try_into().ok()).unwrap_or(0);
            with_points(&|points| Ok(HostCommand::SoosorvStep { step, offers, points }))?
        }
        "yxdraw" | "yxresign" | "yxprintfeature" => HostCommand::Ignored,
        _ => {
            let printable = |letter: char| if letter.is_ascii_graphic() { letter } else { '?' };
            return Err(Refusal::Unknown(word.chars().take(32).map(printable).collect()));
        }
    })
}

fn ban(text: &str) -> Option<BlockChange> {
    let (verb, rest) = text.trim().split_once(' ')?;
    let ([row, column, side], is_added) = (numbers(rest)?, verb.eq_ignore_ascii_case("add"));
    let colour = *Colour::BOTH.get(usize::try_from(side).ok()?)?;
    (is_added || verb.eq_ignore_ascii_case("del")).then_some(BlockChange::Ban(
        colour,
        (row, column),
        is_added,
    ))
}

fn action(text: &str) -> Result<Action<Coordinates>, Refusal> {
    Action::parse(text, |word| coordinates(word).ok())
        .ok_or(Refusal::Expected("x,y, swap, stay, declare:n, offer:x,y, keep:x,y or red:x,y"))
}

fn size(text: &str) -> Result<Size, SizeError> {
    let [width, height] =
        numbers(text).or_else(|| numbers(text).map(|[side]| [side, side])).ok_or(SizeError)?;
    Size::new(width.try_into().unwrap_or(0), height.try_into().unwrap_or(0))
}

fn stone(text: &str) -> Result<(Coordinates, Owner), Refusal> {
    match numbers(text) {
        Some([x, y, 1]) => Ok(((x, y), Owner::Mover)),
        Some([x, y, 2]) => Ok(((x, y), Owner::Opponent)),
        Some([x, y, 3]) => Ok(((x, y), Owner::Nobody)),
        _ => Err(Refusal::Expected("a stone as x,y,1 or x,y,2 or x,y,3")),
    }
}

fn info(text: &str) -> Option<HostCommand> {
    let (key, value) = text.trim().split_once(char::is_whitespace)?;
    // Through a float, so that a number beyond 64 bits saturates.
    let value = value.trim().parse::<f64>().ok().filter(|value| value.is_finite())?;
    Some(match (key.to_ascii_lowercase().as_str(), value as i64) {
        ("usedatabase", value) => HostCommand::Database(DatabaseCommand::Use(value == 1)),
        ("database_readonly", value) => {
            HostCommand::Database(DatabaseCommand::ReadOnly(value == 1))
        }
        (key, value) => HostCommand::Info(key.to_owned(), value),
    })
}
