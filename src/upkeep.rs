//! Bindings of `sourcebook_engine::upkeep`.
