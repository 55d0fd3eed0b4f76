//! `Game`

use kagetsu::{Cell, Colour, Point, Procedure, ProcedureGame, Rule, Size};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::values::{Result, Sides, give, parse, take, take_or_default};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Terms {
    rule: Option<Rule>,
    size: Option<Sides>,
    procedure: Option<Procedure>,
    black: Vec<Point>,
    white: Vec<Point>,
    side: Option<Colour>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, or an array of strings")]
enum Moves {
    Text(String),
    List(Vec<String>),
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Game(pub(crate) ProcedureGame);

impl Game {
    fn point(&self, point: &JsValue) -> Result<Point> {
        let point = parse("point", point)?;
        let is_on_board = self.0.game().size().contains(point);
        Ok(is_on_board.then_some(point).ok_or(kagetsu::MoveError::OffBoard(point))?)
    }
}

#[wasm_bindgen]
impl Game {
    #[wasm_bindgen(constructor)]
    pub fn new(moves: &JsValue, options: &JsValue) -> Result<Self> {
        let Terms { rule, size, procedure, black, white, side } =
            take_or_default("options", options)?;
        let rule = rule.or(procedure.map(|it| it.usual_rule)).unwrap_or_default();
        let size = size.map_or(Ok(Size::default()), Sides::size)?;
        let stones = |points: Vec<Point>, cell| points.into_iter().map(move |point| (point, cell));
        let stones: Vec<_> = stones(black, Cell::Black).chain(stones(white, Cell::White)).collect();
        let mut game = Self(match procedure {
            None => {
                kagetsu::Game::set_up(rule, size, stones, side.unwrap_or(Colour::Black))?.into()
            }
            Some(it) if stones.is_empty() && side.is_none() => ProcedureGame::new(it, rule, size)?,
            Some(_) => return Err(JsError::new("options: a procedure cannot begin with a set-up")),
        });
        let text = match take("moves", moves)? {
            Some(Moves::Text(text)) => text,
            Some(Moves::List(moves)) => moves.join(" "),
            None => String::new(),
        };
        game.0.play_all(&text)?;
        Ok(game)
    }

    pub fn play(&mut self, action: &JsValue) -> Result<()> {
        let text = Some(take::<String>("move", action)?).filter(|text| !text.trim().is_empty());
        Ok(self.0.play_all(&text.ok_or_else(|| JsError::new("move: the text is empty"))?)?)
    }

    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    pub fn copy(&self) -> Self {
        self.clone()
    }

    #[wasm_bindgen(js_name = legalMoves)]
    pub fn legal_moves(&self) -> JsValue {
        give(self.0.game().legal_moves().filter(|_| !self.is_over()).collect::<Vec<_>>())
    }

    pub fn foul(&self, point: &JsValue) -> Result<JsValue> {
        Ok(give(self.0.game().foul(self.point(point)?).map(|foul| foul.to_string())))
    }

    pub fn stone(&self, point: &JsValue) -> Result<JsValue> {
        Ok(give(self.0.game().cell(self.point(point)?).colour()))
    }

    #[wasm_bindgen(js_name = seatOf)]
    pub fn seat_of(&self, colour: &JsValue) -> Result<usize> {
        Ok(self.0.seat_of(parse("colour", colour)?))
    }

    #[wasm_bindgen(js_name = toString)]
    pub fn text(&self) -> String {
        self.0.game().to_string()
    }

    #[wasm_bindgen(js_name = toSvg)]
    pub fn to_svg(&self) -> String {
        self.0.game().to_svg()
    }

    #[wasm_bindgen(getter)]
    pub fn rule(&self) -> JsValue {
        give(self.0.game().rule())
    }

    #[wasm_bindgen(getter)]
    pub fn size(&self) -> JsValue {
        give([self.0.game().size().width(), self.0.game().size().height()])
    }

    #[wasm_bindgen(getter)]
    pub fn procedure(&self) -> JsValue {
        give(self.0.procedure())
    }

    #[wasm_bindgen(getter)]
    pub fn moves(&self) -> Vec<String> {
        let name = |point: &Option<Point>| point.map_or("pass".to_owned(), |it| it.to_string());
        self.0.game().moves().iter().map(name).collect()
    }

    #[wasm_bindgen(getter)]
    pub fn steps(&self) -> JsValue {
        give(self.0.steps())
    }

    #[wasm_bindgen(getter)]
    pub fn side(&self) -> JsValue {
        give(self.0.game().side_to_move())
    }

    #[wasm_bindgen(getter)]
    pub fn actor(&self) -> usize {
        self.0.actor()
    }

    #[wasm_bindgen(getter)]
    pub fn task(&self) -> String {
        self.0.task()
    }

    #[wasm_bindgen(getter, js_name = isOpening)]
    pub fn is_opening(&self) -> bool {
        self.0.is_opening()
    }

    #[wasm_bindgen(getter, js_name = isOver)]
    pub fn is_over(&self) -> bool {
        self.0.game().outcome().is_some()
    }

    #[wasm_bindgen(getter)]
    pub fn winner(&self) -> JsValue {
        give(self.0.game().outcome().and_then(|outcome| outcome.winner()))
    }
}
