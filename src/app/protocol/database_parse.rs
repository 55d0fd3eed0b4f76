//! From lines to the commands of Yixin-Board's database.

use std::io::{BufRead, Read};

use super::command::{DatabaseCommand, Deletion, PositionEdit, Query, Refusal, Transfer};
use super::fields::{coordinates, first_word, list, numbers, path, quotation};
use crate::support::files::tidy_lines;

/// It is `Ok(None)` if the conversation ends in the middle of the command.
type Parsed = Result<Option<DatabaseCommand>, Refusal>;

/// `None` if `word` names no database command. `rest` is the remainder of its line, untrimmed.
pub fn parse(word: &str, rest: &str, input: &mut impl BufRead) -> Option<Parsed> {
    Some(match word {
        "yxquerydatabaseall" => query(Query::Children { with_comment: false }, input),
        "yxquerydatabaseallt" => query(Query::Children { with_comment: true }, input),
        "yxquerydatabaseone" => query(Query::Claim, input),
        "yxquerydatabasetext" => query(Query::Comment, input),
        "yxedittvddatabase" => edit(claim(rest), input),
        "yxedittextdatabase" => comment(rest, input),
        "yxeditlabeldatabase" => label(rest, input),
        "yxsetbestmovedatabase" => edit(Ok(PositionEdit::BestMove(true)), input),
        "yxclearbestmovedatabase" => edit(Ok(PositionEdit::BestMove(false)), input),
        "yxdeletedatabaseone" => edit(Ok(PositionEdit::Delete), input),
        "yxdeletedatabaseall" => edit(deletion(rest), input),
        "yxsetdatabase" => path(input).map(|path| path.map(DatabaseCommand::Open)),
        "yxsavedatabase" => Ok(Some(DatabaseCommand::Save)),
        "yxdbmerge" => transfer(Transfer::Merge, input),
        "yxdbsplit" => transfer(Transfer::Split, input),
        "yxlibtodb" => transfer(Transfer::FromLibrary, input),
        "yxdbtolib" => transfer(Transfer::ToLibrary, input),
        "yxtxttodb" => transfer(Transfer::FromCsv, input),
        "yxdbtotxt" => transfer(Transfer::ToCsv { is_whole: false }, input),
        "yxdbtotxtall" => transfer(Transfer::ToCsv { is_whole: true }, input),
        "yxdbtopos" => path(input).map(|path| path.and(Some(DatabaseCommand::Unsupported))),
        "yxdbcheck" | "yxdbfix" => Ok(Some(DatabaseCommand::Unsupported)),
        _ => return None,
    })
}

fn query(query: Query, input: &mut impl BufRead) -> Parsed {
    Ok(list(input, coordinates)?.map(|moves| DatabaseCommand::Query(query, moves)))
}

/// The moves are read even if the edit is bad, so that it draws one error and no more.
fn edit(edit: Result<PositionEdit, Refusal>, input: &mut impl BufRead) -> Parsed {
    list(input, coordinates)?.map(|moves| Ok(DatabaseCommand::Edit(edit?, moves))).transpose()
}

fn transfer(transfer: Transfer, input: &mut impl BufRead) -> Parsed {
    Ok(path(input)?.map(|path| DatabaseCommand::Transfer(transfer, path)))
}

fn claim(text: &str) -> Result<PositionEdit, Refusal> {
    let read = || {
        let [mask, mark, value, depth] = numbers(text)?;
        // The GUIs write a character as a signed byte.
        let mark = match (-128..256).contains(&mark).then_some(mark as u8)? {
            letter @ (b'W' | b'L' | b'D' | b'X') => letter.to_ascii_lowercase(),
            mark => mark,
        };
        // A .db file keeps 14 bits of a depth.
        let depth = (-8192..8192).contains(&depth).then_some(depth as i16)?;
        Some(PositionEdit::Claim {
            mask: mask.try_into().ok()?,
            mark,
            value: value.try_into().ok()?,
            depth,
        })
    };
    read().ok_or(Refusal::Expected(
        "a mask, a character's code, a value within 32767 and a depth within 8191",
    ))
}

/// The fork puts no line break between the closing quote and the first move.
fn comment(line: &str, input: &mut impl BufRead) -> Parsed {
    let Some((text, rest)) = quotation(line, input) else { return Ok(None) };
    let comment = text.map(|text| PositionEdit::Comment(tidy_lines(&text).trim().to_owned()));
    edit(comment, &mut rest.as_bytes().chain(input))
}

/// The original Yixin-Board sends whatever was typed, which need not begin with a point.
fn label(line: &str, input: &mut impl BufRead) -> Parsed {
    let (word, rest) = first_word(line);
    let point = coordinates(word).ok();
    let text = if point.is_some() { rest } else { line };
    let text = text.replace(|letter: char| letter.is_whitespace() || letter.is_control(), "");
    Ok(list(input, coordinates)?.map(|moves| DatabaseCommand::Label(point, text, moves)))
}

/// Rapfi deletes everything if it does not know the filter. Here that deletes nothing.
fn deletion(text: &str) -> Result<PositionEdit, Refusal> {
    let text = text.to_ascii_lowercase();
    let (word, rest) = first_word(&text);
    let name = word.strip_suffix("recursive");
    let filter = match (name.unwrap_or(word), numbers(rest)) {
        ("", _) => Deletion::All,
        ("w", _) => Deletion::Won,
        ("l", _) => Deletion::Lost,
        ("wl", _) => Deletion::WonOrLost,
        ("wld", _) => Deletion::Decided,
        ("nonwl", _) => Deletion::NotWonOrLost,
        ("nonwld", _) => Deletion::Undecided,
        ("wlnostep", _) => Deletion::WithoutDistance,
        ("wlinstep", Some([plies])) => Deletion::Within(plies),
        _ => return Err(Refusal::Expected("w, l, wl, wld, nonwl, nonwld, wlnostep or wlinstep n")),
    };
    Ok(PositionEdit::DeleteChildren { filter, is_recursive: name.is_some() })
}
