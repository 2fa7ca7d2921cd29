//! Bindings of `sourcebook_engine::attachments`.
