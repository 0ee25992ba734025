//! Compiles naga IR to machine code.
