//! The files that a review writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::app::cli::arguments::{output_file, write_out};
use crate::app::cli::outputs::check_apart;
use crate::formats::record::{Record, sgf};
use crate::study::review::{Review, Summary, html};

#[derive(clap::Args)]
pub struct ReviewFileArguments {
    /// Write a page to step through the games on
    #[arg(long, value_name = "OUT", value_parser = output_file(&["html", "htm"]))]
    html: Option<PathBuf>,
    /// Write the games with remarks, and the better lines as variations
    #[arg(long, value_name = "OUT", value_parser = output_file(&["sgf"]))]
    sgf: Option<PathBuf>,
    /// Write the proof of each forced win to DIR/move-N.json, or among many games to
    /// DIR/game-G-move-N.json, for `kagetsu verify`
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,
}

/// They are written after each game, so that a long review which is cut short leaves its results.
pub struct ReviewFiles<'a> {
    paths: &'a ReviewFileArguments,
    /// The file that the games come from.
    source: Option<&'a Path>,
    has_many_games: bool,
    page_games: Vec<Value>,
    sgf_text: String,
}

impl<'a> ReviewFiles<'a> {
    pub fn new(
        paths: &'a ReviewFileArguments,
        source: Option<&'a Path>,
        has_many_games: bool,
    ) -> Self {
        Self { paths, source, has_many_games, page_games: Vec::new(), sgf_text: String::new() }
    }

    pub fn are_wanted(&self) -> bool {
        let ReviewFileArguments { html, sgf, proofs } = self.paths;
        html.is_some() || sgf.is_some() || proofs.is_some()
    }

    /// One file that cannot be written does not hold back the others.
    pub fn add(
        &mut self,
        review: &Review,
        source: &Record,
        number: usize,
        summary: &Summary,
    ) -> Result<()> {
        let page = self.paths.html.iter().try_for_each(|path| {
            self.page_games.push(review.json(source, number));
            write_out(Some(path), html(&self.page_games, &json!(summary)).as_bytes())
        });
        let record = self.paths.sgf.iter().try_for_each(|path| {
            self.sgf_text += &sgf::write(&review.record(source));
            write_out(Some(path), self.sgf_text.as_bytes())
        });
        page.and(record).and(self.write_proofs(review, number))
    }

    fn write_proofs(&self, review: &Review, number: usize) -> Result<()> {
        let Some(folder) = &self.paths.proofs else { return Ok(()) };
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let game = if self.has_many_games { format!("game-{number}-") } else { String::new() };
        for made in 0..=review.moves.len() {
            if let Some(win) = review.win_after(made) {
                let path = folder.join(format!("{game}move-{}.json", made + 1));
                check_apart(&path, self.source)?;
                write_out(Some(&path), win.proof.to_json().as_bytes())?;
            }
        }
        Ok(())
    }
}
