//! Room for deep recursion: chains of values are far longer than a thread's stack allows.

/// Runs `work`, on a new piece of stack if this one is nearly full.
#[inline]
pub(crate) fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 8 << 20, || nested(work))
}

/// Runs one level of a recursion that the limit of nesting bounds. Only a browser's stack is too small for that.
#[inline(always)]
pub(crate) fn nested<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(feature = "app", target_arch = "wasm32"))]
    let work = || call_stacks::deeper(work);
    work()
}

/// WebAssembly keeps its calls on a second stack, which belongs to the browser. Only the browser can give a new one.
#[cfg(all(feature = "app", target_arch = "wasm32"))]
mod call_stacks {
    use std::cell::Cell;

    /// How many levels of recursion share one of the browser's stacks.
    const LEVELS_PER_STACK: u32 = 48;

    thread_local! {
        static LEVELS: Cell<u32> = const { Cell::new(0) };
    }

    #[link(wasm_import_module = "host")]
    #[allow(improper_ctypes, reason = "the browser only hands the address back")]
    unsafe extern "C" {
        /// Calls [`resume`] with `work` on a new stack, and returns when that has.
        safe fn on_new_stack(work: &mut Work);
    }

    #[repr(C)]
    struct Work<'a>(&'a mut dyn FnMut());

    #[unsafe(no_mangle)]
    extern "C" fn resume(work: &mut Work) {
        work.0();
    }

    #[inline]
    pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
        let levels = LEVELS.get();
        LEVELS.set((levels + 1) % LEVELS_PER_STACK);
        let result = if LEVELS.get() == 0 { elsewhere(work) } else { work() };
        LEVELS.set(levels);
        result
    }

    #[cold]
    fn elsewhere<T>(work: impl FnOnce() -> T) -> T {
        let (mut work, mut result) = (Some(work), None);
        on_new_stack(&mut Work(&mut || result = work.take().map(|work| work())));
        result.expect("the host has resumed the work")
    }
}
