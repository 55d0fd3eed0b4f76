//! From lines to commands.

use std::io::BufRead;
use std::path::PathBuf;

use super::command::{BlockChange, Coordinates, HostCommand, Owner, Refusal};
use super::lines::read_line;
use crate::games::procedure::{Action, Procedure};
use crate::games::tricolour::ColouredRule;
use crate::position::board::{Colour, Size, SizeError};

/// The next whole command, with the lines of its list; `None` at the end of the input.
pub fn read_command(input: &mut impl BufRead) -> Option<Result<HostCommand, Refusal>> {
    Some(read_line(input)?.map_err(Refusal::from).and_then(|line| {
        log::debug!("< {line}");
        parse(&line, input)
    }))
}

fn parse(line: &str, input: &mut impl BufRead) -> Result<HostCommand, Refusal> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let word = word.to_ascii_lowercase();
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
        _ => return parse_yixin(&word, rest, input),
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
        _ => return parse_database(word, rest, input),
    })
}

/// There is no database, but its commands must be read to their ends.
fn parse_database(
    word: &str,
    rest: &str,
    input: &mut impl BufRead,
) -> Result<HostCommand, Refusal> {
    let is_whole = match word {
        "yxquerydatabaseall"
        | "yxquerydatabaseallt"
        | "yxquerydatabaseone"
        | "yxquerydatabasetext"
        | "yxdeletedatabaseone"
        | "yxdeletedatabaseall"
        | "yxsetbestmovedatabase"
        | "yxclearbestmovedatabase"
        | "yxedittvddatabase"
        | "yxeditlabeldatabase" => list(input, |_| Ok(()))?.is_some(),
        "yxedittextdatabase" => match after_quotation(rest, input) {
            Some(rest) => {
                rest.trim().eq_ignore_ascii_case("done") || list(input, |_| Ok(()))?.is_some()
            }
            None => false,
        },
        "yxsetdatabase" | "yxdbtopos" | "yxdbtotxt" | "yxtxttodb" | "yxdbtotxtall"
        | "yxlibtodb" | "yxdbmerge" | "yxdbsplit" => read_line(input).is_some(),
        "yxdbcheck" | "yxdbfix" | "yxsavedatabase" => true,
        _ => {
            let printable = |letter: char| if letter.is_ascii_graphic() { letter } else { '?' };
            return Err(Refusal::Unknown(word.chars().take(32).map(printable).collect()));
        }
    };
    Ok(match word {
        _ if !is_whole => HostCommand::End,
        // Yixin-Board sends these after every move, unasked.
        "yxquerydatabaseall" | "yxquerydatabaseallt" | "yxquerydatabasetext" => {
            HostCommand::Ignored
        }
        _ => HostCommand::Database,
    })
}

/// What follows a quoted text that may span lines. `None` at the end of the input.
fn after_quotation(text: &str, input: &mut impl BufRead) -> Option<String> {
    let Some(mut line) = text.trim_start().strip_prefix('"').map(str::to_owned) else {
        return Some(String::new());
    };
    loop {
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '"' => return Some(letters.collect()),
                '\\' => drop(letters.next()),
                _ => {}
            }
        }
        line = read_line(input)?.unwrap_or_default();
    }
}

fn path(input: &mut impl BufRead) -> Result<Option<PathBuf>, Refusal> {
    match read_line(input).transpose()? {
        Some(line) if line.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Refusal::Expected("a path in UTF-8"))
        }
        line => Ok(line.map(PathBuf::from)),
    }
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

fn info(text: &str) -> Option<HostCommand> {
    let (key, value) = text.trim().split_once(char::is_whitespace)?;
    // Through a float, so that a number beyond 64 bits saturates.
    let value = value.trim().parse::<f64>().ok().filter(|value| value.is_finite())?;
    Some(HostCommand::Info(key.to_ascii_lowercase(), value as i64))
}
