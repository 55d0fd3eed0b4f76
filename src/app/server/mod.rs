//! The study board's server: the page, a WebSocket to its session, and the guards on both.
//! docs/board.md says what they keep out.

mod folder;
mod guard;
mod host;

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use anyhow::Result;
use axum::extract::ws::{CloseFrame, Message, WebSocket};
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Router, middleware};

pub use folder::Folder;
pub use guard::Guard;
pub use host::Host;

use crate::study::board::{MOST_FILE_BYTES, MOST_REQUEST_BYTES};
use crate::study::web;
use host::Input;

/// The code with which a page is told that another has taken its place.
const REPLACED: u16 = 4000;

/// Serves until the process ends.
pub fn serve(listener: TcpListener, guard: Guard, inputs: Sender<Input>) -> Result<()> {
    let router = Router::new()
        .route("/{token}/", get(|| async { file("index.html") }))
        .route("/{token}/socket", any(upgrade))
        .route(
            "/{token}/{name}",
            get(|Path((_, name)): Path<(String, String)>| async move { file(&name) }),
        )
        .layer(middleware::from_fn_with_state(Arc::new(guard), guard::admit))
        .with_state(inputs);
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // Small messages are not to wait for one another.
        let listener = axum::serve::ListenerExt::tap_io(listener, |it| drop(it.set_nodelay(true)));
        Ok(axum::serve(listener, router).await?)
    })
}

fn file(name: &str) -> Response {
    let Some(text) = web::find(web::BOARD, name).or(web::find(web::SHARED, name)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], text).into_response()
}

async fn upgrade(State(inputs): State<Sender<Input>>, upgrade: WebSocketUpgrade) -> Response {
    let most = MOST_REQUEST_BYTES + 1 + MOST_FILE_BYTES;
    upgrade.max_message_size(most).max_frame_size(most).on_upgrade(|socket| talk(socket, inputs))
}

async fn talk(mut socket: WebSocket, inputs: Sender<Input>) {
    let (sender, mut replies) = tokio::sync::mpsc::unbounded_channel();
    let page = fastrand::u64(..);
    inputs.send(Input::Opened(page, sender)).ok();
    loop {
        let is_open = tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                    inputs.send(Input::Request(page, message.into_data())).is_ok()
                }
                other => matches!(other, Some(Ok(Message::Ping(_) | Message::Pong(_)))),
            },
            reply = replies.recv() => {
                let replaced = Message::Close(Some(CloseFrame { code: REPLACED, reason: "".into() }));
                let is_last = reply.is_none();
                socket.send(reply.map_or(replaced, Message::text)).await.is_ok() && !is_last
            }
        };
        if !is_open {
            inputs.send(Input::Closed(page)).ok();
            return;
        }
    }
}
