//! Parser processes. Parsers overflow stacks, loop and inflate to gigabytes, none of which a thread
//! survives, so everything but plain text is converted in a child that loads the same addon.

mod memory;
mod pool;
mod protocol;
mod serve;

pub use memory::CappedAllocator;
pub(super) use pool::Pool;
pub use serve::serve;
