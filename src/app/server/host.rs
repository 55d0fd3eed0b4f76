//! The threads behind the server: one runs the session, and one its thinker.

use std::sync::mpsc::{Receiver, Sender, channel};

use axum::body::Bytes;
use rayon::ThreadPool;
use tokio::sync::mpsc::UnboundedSender;

use crate::study::board::{Order, Output, Report, Session, Thinker};
use crate::support::stop::Stop;

/// A page is known by a number.
pub enum Input {
    Opened(u64, UnboundedSender<String>),
    Request(u64, Bytes),
    Closed(u64),
    Report(Report),
}

pub struct Host {
    inputs: Receiver<Input>,
    orders: Sender<(Order, Stop)>,
    /// That of the last order.
    stop: Stop,
    /// A page that opens takes the place of the one before.
    page: Option<(u64, UnboundedSender<String>)>,
}

impl Host {
    /// Starts the thinker. Returns the way in, too.
    pub fn new(mut thinker: Thinker, pool: ThreadPool) -> (Self, Sender<Input>) {
        let ((sender, inputs), (orders, work)) = (channel(), channel::<(Order, Stop)>());
        let reports = sender.clone();
        std::thread::spawn(move || {
            let report = |report| drop(reports.send(Input::Report(report)));
            for (order, stop) in work {
                pool.install(|| thinker.obey(order, &stop, &report));
            }
        });
        (Self { inputs, orders, stop: Stop::default(), page: None }, sender)
    }

    pub fn run(mut self, mut session: Session) {
        self.deliver(session.save());
        while let Ok(first) = self.inputs.recv() {
            let mut next = Some(first);
            while let Some(input) = next {
                let outputs = self.take(input, &mut session);
                self.deliver(outputs);
                next = self.inputs.try_recv().ok();
            }
            self.deliver(session.save());
        }
    }

    fn take(&mut self, input: Input, session: &mut Session) -> Vec<Output> {
        let present = self.page.as_ref().map(|page| page.0);
        match input {
            Input::Opened(number, replies) => {
                self.page = Some((number, replies));
                session.leave()
            }
            Input::Request(page, message) if present == Some(page) => session.receive(&message),
            Input::Closed(page) if present == Some(page) => {
                self.page = None;
                session.leave()
            }
            Input::Report(report) => session.hear(report),
            Input::Request(..) | Input::Closed(_) => Vec::new(),
        }
    }

    fn deliver(&mut self, outputs: Vec<Output>) {
        for output in outputs {
            match (output, &self.page) {
                (Output::Message(text), Some((_, replies))) => drop(replies.send(text)),
                (Output::Message(_), None) => {}
                (Output::Order(order), _) => {
                    std::mem::take(&mut self.stop).raise();
                    self.orders.send((order, self.stop.clone())).ok();
                }
            }
        }
    }
}
