//! The integration tests, in one binary because each one takes long to link.

mod cheating;
mod classify;
mod cli;
mod common;
mod compare;
mod conflicts;
mod determinism;
mod ecs;
mod gpu_limits;
mod inspector;
mod jit;
mod maps;
mod motion;
mod oracle;
mod plain_vacuum;
mod programs;
mod scale;
mod scenarios;
mod senses;
mod session;
mod switches;
mod unusual;
mod user_code;
mod view;
#[cfg(feature = "viewer")]
mod viewer;
mod worlds;
