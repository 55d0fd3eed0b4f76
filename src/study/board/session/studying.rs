//! The requests about a study.

use super::Session;
use super::shelving::as_play;
use crate::book::{Book, Mark};
use crate::formats::record::{Builder, GameFilter, Phrase, sgf};
use crate::games::notation::{narrow, one_line};
use crate::games::opening::named::Named;
use crate::position::board::Point;
use crate::position::game::MoveError;
use crate::study::board::book_view;
use crate::study::board::job::Job;
use crate::study::board::refusal::Refusal;
use crate::study::board::request::StudyRequest as Request;
use crate::study::board::work::{Edit, Spot, Study, Work};

impl Session {
    pub(super) fn present_study(&mut self) -> Result<&mut Study, Refusal> {
        match &mut self.work {
            Work::Study(study) => Ok(study),
            Work::Play(_) => Err(Refusal::new("out-of-order", "a game is being played")),
        }
    }

    pub(super) fn place(&mut self, point: &str) -> Result<(), Refusal> {
        let point = narrow(point.trim());
        let point = (!point.eq_ignore_ascii_case("pass")).then(|| point.parse()).transpose()?;
        let study = self.present_study()?;
        study.play(study.state.ply, &[point])?;
        self.follow_up_move()
    }

    pub(super) fn study(&mut self, request: Request) -> Result<(), Refusal> {
        let study = self.present_study()?;
        let here = study.here();
        match request {
            Request::Step { by } => study.go(here.len().saturating_add_signed(by as isize)),
            Request::Go { ply } => study.go(ply),
            Request::Branch { ply, rank } => study.branch(ply, rank),
            Request::Sibling { by } => study.go_to_sibling(by),
            Request::Line { ply, moves } => {
                study.play(ply, &moves.into_iter().map(Some).collect::<Vec<_>>())?;
            }
            Request::Reviewed { ply } => study.go_into_review(ply)?,
            Request::Delete => study.edit(Edit::Delete(here))?,
            request => return self.stay_for(request),
        }
        // An answer that was on its way is for the position that has been left.
        self.task.take_if(|task| matches!(task, Job::Refute(_) | Job::Rate(_)));
        self.retry = None;
        self.proven.iter_mut().for_each(|proven| proven.answer = None);
        Ok(())
    }

    /// The requests that do not move along the tree.
    fn stay_for(&mut self, request: Request) -> Result<(), Refusal> {
        let study = self.present_study()?;
        let (here, game) = (study.here(), study.game());
        match request {
            Request::Promote => study.edit(Edit::Promote(here))?,
            Request::Comment { text } => study.edit(Edit::Comment(here, text))?,
            Request::Label { point, text } => {
                check_on_board(study, point)?;
                study.edit(Edit::Label(here, point, one_line(text.trim())))?;
            }
            Request::SetUp { point, colour } => {
                check_on_board(study, point)?;
                self.set_up(Edit::SetUp(point, colour))?;
            }
            Request::Side { colour } => self.set_up(Edit::Side(colour))?,
            Request::Rule { rule } => study.edit(Edit::Rule(rule)).map(|()| self.drop_tasks())?,
            Request::Turn { turning } => {
                study.edit(Edit::Turn(turning)).map(|()| self.drop_tasks())?
            }
            Request::Exclude { point } => {
                game.check_vacant(point)?;
                let excluded = &mut self.wishes.excluded;
                if excluded.extract_if(.., |other| *other == point).count() == 0 {
                    excluded.push(point);
                }
            }
            Request::Deeper => self.wishes.is_endless = true,
            Request::BookComment { text } => {
                book_view::set_comment(self.user_book()?, &game, text)?
            }
            Request::BookMove { point, label, mark } => {
                let mark = mark.and_then(|mark| u8::try_from(mark).ok()).map_or(Mark::NONE, Mark);
                let place = (&game, point, &game.after(Some(point))?);
                book_view::set_move(self.user_book()?, place, &one_line(label.trim()), mark)?;
                // The analysis heeds the marks, so it starts again.
                self.order.job.take_if(|job| matches!(job, Job::Analyse { .. }));
            }
            Request::Solve => {
                game.check_in_progress()?;
                self.drop_tasks();
                self.task = Some(Job::Solve(Spot::of(&game)));
            }
            Request::Review => {
                let line = study.line_record();
                if line.main_line().is_empty() {
                    return Err(Refusal::new("no-move", "there are no moves to review"));
                }
                self.drop_tasks();
                self.task = Some(Job::Review(sgf::write(&line)));
            }
            Request::Retry { number } => self.begin_retry(number)?,
            Request::Games { player, opening, by_position, first } => {
                let filter = GameFilter {
                    players: player
                        .split([',', '，', '、'])
                        .map(str::trim)
                        .filter(|it| !it.is_empty())
                        .map(Phrase::from)
                        .collect(),
                    event: None,
                    opening: Named::coded(&opening),
                    position: by_position.then(|| game.moves().to_vec()),
                };
                let games = study.games_json(&filter, first);
                self.say(&games);
            }
            Request::Choose { number } => self.choose(number)?,
            _ => unreachable!("the others move along the tree"),
        }
        Ok(())
    }

    fn user_book(&self) -> Result<&Book, Refusal> {
        self.book.as_deref().ok_or_else(|| Refusal::new("book", "no book is open"))
    }

    /// A tree's moves might not fit another set-up, so the position becomes a new study.
    fn set_up(&mut self, edit: Edit) -> Result<(), Refusal> {
        let study = self.present_study()?;
        if study.record().nodes.len() > 1 {
            let position = Builder::of_game(&study.game().without_moves()).finish();
            self.study_anew(&position)?;
        }
        self.drop_tasks();
        self.present_study()?.edit(edit)
    }

    fn choose(&mut self, number: usize) -> Result<(), Refusal> {
        let study = self.present_study()?;
        let index = study.index_of(number)?;
        match as_play(&study.records[index]) {
            Some(play) => self.put_on_board(play?, None)?,
            None => study.choose(index),
        }
        self.drop_tasks();
        Ok(())
    }
}

fn check_on_board(study: &Study, point: Point) -> Result<(), MoveError> {
    if study.record().size.contains(point) { Ok(()) } else { Err(MoveError::OffBoard(point)) }
}
