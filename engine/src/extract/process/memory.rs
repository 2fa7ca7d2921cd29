//! A memory cap that works on every system: the allocator itself keeps count.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

/// The most that a parser may hold, in bytes. With the runtime and the stack, the process stays under 512 MB.
pub const CAP_BYTES: isize = 384 << 20;
/// What the system's allocator adds to each block, roughly, in bytes.
const OVERHEAD: isize = 16;

static ARMED: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

/// The system's allocator, which in a parser process also enforces a cap. The addon installs it.
pub struct CappedAllocator;

/// Starts counting. Only a parser process does.
pub fn arm() {
    ARMED.store(true, Relaxed);
}

/// The most that was ever held, in bytes.
pub fn peak() -> isize {
    PEAK.load(Relaxed)
}

#[inline]
fn count(bytes: isize) {
    if ARMED.load(Relaxed) {
        let held = HELD.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if held > PEAK.load(Relaxed) {
            PEAK.store(held, Relaxed);
            if held > CAP_BYTES {
                // Saying so needs memory too.
                ARMED.store(false, Relaxed);
                super::serve::give_up();
            }
        }
    }
}

fn cost(layout: Layout) -> isize {
    (layout.size() as isize).saturating_add(OVERHEAD)
}

// SAFETY: each method passes its arguments to `System` unchanged, and counting never unwinds.
unsafe impl GlobalAlloc for CappedAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(cost(layout));
        // SAFETY: the caller keeps the contract.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(cost(layout));
        // SAFETY: the caller keeps the contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller keeps the contract.
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-cost(layout));
        // SAFETY: the caller keeps the contract.
        unsafe { System.dealloc(block, layout) }
    }
}
