//! Scenario files, options and manifests.

mod environment;
mod files;
mod manifests;
mod populations;
