//! Yixin-Board's database commands.
