//! What a book holds for one position.
//!
//! These types are stored field by field, so a change to any of them makes a new format.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Mark};
use crate::eval::Score;
use crate::position::board::{Colour, Point};
use crate::proof::Mode;
use crate::search::{Bound, Line};

/// How often a move was played, and how those games ended for its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    #[serde(rename = "move")]
    pub point: Point,
    pub games: u32,
    pub wins: u32,
    pub losses: u32,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.games = self.games.saturating_add(other.games);
        self.wins = self.wins.saturating_add(other.wins);
        self.losses = self.losses.saturating_add(other.losses);
    }
}

/// Names a set of games that were added together, so that merging two copies counts them once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportId(pub u32);

/// The engine's own value of a position, for the side to move. A proven score is a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assessment {
    pub score: Score,
    pub bound: Bound,
    /// 0 if it is not known, as in format 1.
    pub depth: u32,
    /// 0 if it comes from the search of an earlier position.
    pub nodes: u64,
    pub best: Option<Point>,
}

impl Assessment {
    pub fn proof(score: Score, best: Option<Point>) -> Self {
        Self { score, bound: Bound::Exact, depth: 0, nodes: 0, best }
    }

    fn replaces(&self, old: &Self) -> bool {
        match (self.score.plies_to_five(), old.score.plies_to_five()) {
            (Some(new), Some(plies)) => (new, self.best.is_none()) < (plies, old.best.is_none()),
            (None, None) => is_as_deep((self.depth, self.nodes), (old.depth, old.nodes)),
            (new, _) => new.is_some(),
        }
    }
}

/// Compares depths and then nodes, or nodes alone where a depth is not known.
fn is_as_deep(first: (u32, u64), second: (u32, u64)) -> bool {
    let lacks_depth = |(depth, nodes)| depth == 0 && nodes > 0;
    if lacks_depth(first) || lacks_depth(second) { first.1 >= second.1 } else { first >= second }
}

/// A search of the position itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredSearch {
    /// The best first. Never empty.
    pub lines: Vec<Line>,
    /// How many lines were asked for.
    pub width: usize,
    /// Whether no two of the lines are mirror images.
    pub is_distinct: bool,
    /// 0 if it is not known, as in format 1.
    pub depth: u32,
    pub nodes: u64,
    /// The time of all its threads together.
    pub time: Duration,
}

impl StoredSearch {
    pub fn answers(&self, width: usize, is_distinct: bool) -> bool {
        self.width >= width && (self.is_distinct || !is_distinct || width <= 1)
    }

    pub(super) fn is_as_good_as(&self, other: &Self) -> bool {
        let end = |search: &Self| {
            Some(search.lines[0].score).filter(|score| score.is_proven()).map(Score::abs)
        };
        let is_as_deep = is_as_deep((self.depth, self.nodes), (other.depth, other.nodes));
        if end(self) == end(other) { is_as_deep } else { end(self) > end(other) }
    }

    fn covers(&self, other: &Self) -> bool {
        self.answers(other.width, other.is_distinct) && self.is_as_good_as(other)
    }
}

/// A verdict of the solver.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solved {
    pub attacker: Colour,
    pub mode: Mode,
    /// The main line of the win, or `None` if there is no win of this kind.
    pub line: Option<Vec<Point>>,
}

impl Solved {
    /// Each VCF is also a VCT, and so with no VCT there is no VCF.
    pub fn answers(&self, attacker: Colour, mode: Mode) -> bool {
        let carries_over = self.line.is_some() == (self.mode == Mode::Vcf);
        self.attacker == attacker && (self.mode == mode || carries_over)
    }
}

/// A move as a library has it. Many lines lead to one position, and each has its own branches, so
/// that the library's tree can be written again as it was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub line: LineHash,
    /// In the orientation of that line. `None` is a pass.
    pub point: Option<Point>,
    /// The label that became a claim, as it was spelled, with the mark that it gave.
    pub label: Option<(Mark, String)>,
    /// What the move carries besides a comment and labels.
    pub properties: Vec<(String, String)>,
}

impl Branch {
    pub fn bare(line: LineHash, point: Option<Point>) -> Self {
        Self { line, point, label: None, properties: Vec::new() }
    }
}

/// Tells apart the lines of moves that lead to one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineHash(u32);

impl LineHash {
    pub fn after(self, point: Option<Point>) -> Self {
        let place = point.map_or([0xff; 2], |point| [point.column() as u8, point.row() as u8]);
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(&place);
        Self(hasher.finalize())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub claim: Claim,
    pub comment: String,
    /// Text that is shown on the board.
    pub labels: Vec<(Point, String)>,
    /// The comment and the labels as a Yixin database had them, if we would write them otherwise.
    pub yixin_text: Vec<u8>,
    pub branches: Vec<Branch>,
    pub played: Vec<(ImportId, Tally)>,
    /// The deepest first. A shallower one stays only if it has more lines.
    pub searches: Vec<StoredSearch>,
    pub solved: Vec<Solved>,
    /// Whether `book build` or `book extend` analysed it, so that its best move is played at once.
    pub is_prepared: bool,
    /// The best that a search or a proof has given.
    pub finding: Option<Assessment>,
    /// What the positions after it make of that, if they change it.
    pub backed_up: Option<Assessment>,
}

impl Entry {
    /// All that the engine knows of its value.
    pub fn value(&self) -> Option<Assessment> {
        self.proof().or(self.backed_up).or(self.finding)
    }

    /// As [`Self::value`], unless that is only a bound from the few moves that have entries.
    pub fn searched_value(&self) -> Option<Assessment> {
        self.finding.and(self.value())
    }

    pub fn proof(&self) -> Option<Assessment> {
        self.finding.filter(|finding| finding.score.is_proven())
    }

    /// The claim, completed by what the engine knows better. A Yixin database sees this.
    pub fn shown(&self) -> Claim {
        let claim = self.claim;
        let Some(Assessment { score, bound, depth, .. }) = self.value() else { return claim };
        let own_mark = |mark| if claim.mark.is_set() { claim.mark } else { mark };
        let depth = depth.min(1000) as i16;
        match score.plies_to_five() {
            Some(plies) => {
                let mark = if score.is_win() { Mark::LOSS } else { Mark::WIN };
                let proof = Claim { depth, ..Claim::decided(mark, Some(plies)) };
                if claim.is_typed {
                    Claim { mark: own_mark(mark), ..claim }
                } else if claim.mark.is_decided() {
                    claim.merged(proof)
                } else {
                    Claim { mark: own_mark(mark), ..proof }
                }
            }
            None if claim.is_typed || claim.mark.is_decided() => claim,
            None if claim.bound != Bound::None && claim.depth > depth => claim,
            None => {
                Claim { mark: own_mark(Mark::NONE), value: score.to_bits(), depth, bound, ..claim }
            }
        }
    }

    /// The deepest search with at least `width` lines.
    pub fn search(&self, width: usize, is_distinct: bool) -> Option<&StoredSearch> {
        self.searches.iter().find(|search| search.answers(width, is_distinct))
    }

    /// One for each move, in the order of their first appearance.
    pub fn tallies(&self, are_twins: impl Fn(Point, Point) -> bool) -> Vec<Tally> {
        let mut sums = Vec::<Tally>::new();
        for &(_, tally) in &self.played {
            match sums.iter_mut().find(|sum| are_twins(sum.point, tally.point)) {
                Some(sum) => sum.add(tally),
                None => sums.push(tally),
            }
        }
        sums
    }

    /// The moves that a library or a game went on with, after these very moves.
    pub fn continuations(&self, moves: &[Option<Point>]) -> impl Iterator<Item = Point> {
        let line = moves.iter().copied().fold(LineHash::default(), LineHash::after);
        self.branches.iter().filter(move |branch| branch.line == line).filter_map(|it| it.point)
    }

    pub fn label(&self, point: Point) -> Option<&str> {
        self.labels.iter().find(|label| label.0 == point).map(|label| &*label.1)
    }

    pub(super) fn add_finding(&mut self, finding: Assessment) {
        if self.finding.is_none_or(|old| finding.replaces(&old)) {
            self.finding = Some(finding);
        }
    }

    pub(super) fn add_search(&mut self, search: StoredSearch) {
        if let Some(deeper) = self.searches.iter_mut().find(|old| old.covers(&search)) {
            // It has stood the test of the longer search, which need not be made again.
            deeper.time = deeper.time.max(search.time);
            deeper.nodes = deeper.nodes.max(search.nodes);
            return;
        }
        self.searches.retain(|old| !search.covers(old));
        let place = self.searches.iter().take_while(|old| old.is_as_good_as(&search)).count();
        self.searches.insert(place, search);
    }

    pub(super) fn add_solved(&mut self, solved: Solved) {
        if !self.solved.iter().any(|old| old.answers(solved.attacker, solved.mode)) {
            self.solved.push(solved);
        }
    }

    /// Adds a paragraph, unless the comment has it.
    pub(super) fn add_comment(&mut self, text: &str) {
        join(&mut self.comment, text, "\n");
    }

    pub(super) fn add_label(&mut self, point: Point, text: &str) {
        match self.labels.iter_mut().find(|label| label.0 == point) {
            Some((_, old)) => join(old, text, "/"),
            None => self.labels.push((point, text.to_owned())),
        }
    }

    pub(super) fn add_branch(&mut self, branch: Branch) {
        let is_same = |old: &&mut Branch| (old.line, old.point) == (branch.line, branch.point);
        let Some(old) = self.branches.iter_mut().find(is_same) else {
            return self.branches.push(branch);
        };
        old.label = old.label.take().or(branch.label);
        let is_new = |new: &(String, String)| old.properties.iter().all(|old| old.0 != new.0);
        let new: Vec<_> = branch.properties.into_iter().filter(is_new).collect();
        old.properties.extend(new);
    }

    /// Adds what another entry knows of the same position. Doing so twice changes nothing more.
    pub(super) fn merge(&mut self, other: Self) {
        self.claim = self.claim.merged(other.claim);
        self.add_comment(&other.comment);
        other.labels.iter().for_each(|(point, text)| self.add_label(*point, text));
        if self.yixin_text.is_empty() {
            self.yixin_text = other.yixin_text;
        }
        other.branches.into_iter().for_each(|branch| self.add_branch(branch));
        let known: Vec<ImportId> = self.played.iter().map(|played| played.0).collect();
        self.played.extend(other.played.iter().filter(|played| !known.contains(&played.0)));
        other.searches.into_iter().for_each(|search| self.add_search(search));
        other.solved.into_iter().for_each(|solved| self.add_solved(solved));
        self.is_prepared |= other.is_prepared;
        other.finding.into_iter().for_each(|finding| self.add_finding(finding));
    }

    /// Every point that turns with the position.
    pub(super) fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        let lines = self.searches.iter_mut().flat_map(|search| &mut search.lines);
        let findings = self.finding.iter_mut().chain(&mut self.backed_up);
        (self.labels.iter_mut().map(|label| &mut label.0))
            .chain(self.played.iter_mut().map(|played| &mut played.1.point))
            .chain(lines.flat_map(|line| &mut line.moves))
            .chain(self.solved.iter_mut().flat_map(|solved| &mut solved.line).flatten())
            .chain(findings.filter_map(|finding| finding.best.as_mut()))
    }

    pub(super) fn turned(mut self, turn: impl Fn(Point) -> Point) -> Self {
        self.points_mut().for_each(|point| *point = turn(*point));
        self
    }
}

/// Keeps both texts, unless one of them holds the other between separators.
fn join(old: &mut String, new: &str, separator: &str) {
    let holds = |whole: &str, part: &str| {
        let enclosed = |text| format!("{separator}{text}{separator}");
        part.is_empty() || enclosed(whole).contains(&enclosed(part))
    };
    if holds(new, old) {
        new.clone_into(old);
    } else if !holds(old, new) {
        old.extend([separator, new]);
    }
}
