//! Books on the command line.
