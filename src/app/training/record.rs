//! Files of self-play games. They hold moves and scores, and nothing of any network.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::eval::Score;
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;
use crate::support::lock;

const MAGIC: &[u8; 8] = b"KGTSUGAM";
const VERSION: u32 = 1;
const FILE_HEADER: usize = 12;
const GAME_HEADER: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum GamesFileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a file of Kagetsu's self-play games")]
    Foreign,
    #[error("the games have format {0}, and this Kagetsu reads format {VERSION}")]
    Version(u32),
    #[error("the game at byte {0} is damaged")]
    Damaged(u64),
}

/// One searched position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchedMove {
    pub played: Point,
    /// The search's choice, which is not played now and then, for variety.
    pub best: Point,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfPlayGame {
    pub seed: u64,
    pub number: u32,
    pub rule: Rule,
    pub size: Size,
    /// `None` for a draw, and for a game that was cut short.
    pub winner: Option<Colour>,
    pub opening: Vec<Point>,
    pub turns: Vec<SearchedMove>,
}

impl SelfPlayGame {
    pub fn moves(&self) -> impl Iterator<Item = Point> {
        self.opening.iter().copied().chain(self.turns.iter().map(|turn| turn.played))
    }

    fn encode(&self) -> Vec<u8> {
        let point = |point: Point| [point.column() as u8, point.row() as u8];
        let mut body = [&self.seed.to_le_bytes()[..], &self.number.to_le_bytes()].concat();
        let winner = self.winner.map_or(0, |colour| 1 + colour as u8);
        let (width, height) = (self.size.width() as u8, self.size.height() as u8);
        body.extend([self.rule.code(), width, height, winner, self.opening.len() as u8]);
        body.extend(self.opening.iter().copied().flat_map(point));
        for turn in &self.turns {
            body.extend(
                [point(turn.played), point(turn.best), turn.score.to_bits().to_le_bytes()].concat(),
            );
        }
        framed(&body)
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let (seed, body) = body.split_first_chunk()?;
        let (number, body) = body.split_first_chunk()?;
        let (&[rule, width, height, winner, stones], body) = body.split_first_chunk()?;
        let (opening, turns) = body.split_at_checked(2 * usize::from(stones))?;
        let (turns, []) = turns.as_chunks() else { return None };
        let size = Size::new(width.into(), height.into()).ok()?;
        let point = |column: u8, row: u8| {
            Point::new(column.into(), row.into()).filter(|&point| size.contains(point))
        };
        let turn = |bytes: &[u8; 6]| {
            let score = Score::from_bits(i16::from_le_bytes([bytes[4], bytes[5]]));
            Some(SearchedMove {
                played: point(bytes[0], bytes[1])?,
                best: point(bytes[2], bytes[3])?,
                score,
            })
        };
        let record = Self {
            seed: u64::from_le_bytes(*seed),
            number: u32::from_le_bytes(*number),
            rule: Rule::from_code(rule)?,
            size,
            winner: *[None, Some(Colour::Black), Some(Colour::White)].get(usize::from(winner))?,
            opening: opening
                .chunks(2)
                .map(|bytes| point(bytes[0], bytes[1]))
                .collect::<Option<_>>()?,
            turns: turns.iter().map(turn).collect::<Option<_>>()?,
        };
        let points: crate::position::board::Bitboard = record.moves().collect();
        (points.into_iter().count() == record.moves().count()).then_some(record)
    }
}

fn file_header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

fn framed(body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u16, crc32fast::hash(body));
    [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &checksum.to_le_bytes(), body].concat()
}

/// A file whose only game has these bytes, for fuzzing.
pub fn file_of_one(body: &[u8]) -> Vec<u8> {
    [file_header(), framed(body)].concat()
}

/// Calls `each` with every whole game, and returns the byte at which they end. Only a last game
/// that was cut off while being written is passed over.
pub fn read(input: impl Read, mut each: impl FnMut(SelfPlayGame)) -> Result<u64, GamesFileError> {
    let mut input = BufReader::new(input);
    let mut take = |length: usize| {
        let mut bytes = Vec::with_capacity(length);
        input.by_ref().take(length as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let header = take(FILE_HEADER)?;
    if header.is_empty() {
        return Ok(0);
    }
    let version = header.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok());
    match version.map(u32::from_le_bytes).ok_or(GamesFileError::Foreign)? {
        VERSION => {}
        other => return Err(GamesFileError::Version(other)),
    }
    let mut end = FILE_HEADER as u64;
    while let Ok([low, high, not_low, not_high, checksum @ ..]) =
        <[u8; GAME_HEADER]>::try_from(take(GAME_HEADER)?)
    {
        if [low, high] != [!not_low, !not_high] {
            return Err(GamesFileError::Damaged(end));
        }
        let length = usize::from(u16::from_le_bytes([low, high]));
        let body = take(length)?;
        if body.len() < length {
            break;
        }
        let is_intact = crc32fast::hash(&body) == u32::from_le_bytes(checksum);
        each(
            is_intact
                .then(|| SelfPlayGame::decode(&body))
                .flatten()
                .ok_or(GamesFileError::Damaged(end))?,
        );
        end += (GAME_HEADER + length) as u64;
    }
    Ok(end)
}

/// A file that games are added to.
pub struct GamesWriter(File);

impl GamesWriter {
    /// Opens or creates the file, and calls `each` with the games that it holds.
    pub fn open(path: &Path, each: impl FnMut(SelfPlayGame)) -> Result<Self, GamesFileError> {
        let mut file = lock::open_exclusively(path)?;
        let end = read(&file, each)?;
        file.set_len(end)?;
        file.seek(SeekFrom::Start(end))?;
        if end == 0 {
            file.write_all(&file_header())?;
        }
        Ok(Self(file))
    }

    pub fn append(&mut self, record: &SelfPlayGame) -> io::Result<()> {
        self.0.write_all(&record.encode())
    }
}
