//! What the WebAssembly module exports. A call is one buffer of JSON, which then holds the answer.

use std::cell::RefCell;

use super::Engine;

/// About what a sheet of a large book takes.
const FIRST_MEMORY: usize = 24 << 20;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new({
        // A panic ends the module, and leaves its message for the page to show.
        std::panic::set_hook(Box::new(|panic| BUFFER.set(panic.to_string().into_bytes())));
        // The memory grows once, and not in hundreds of small steps, each of which the browser has to map.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_MEMORY)));
        Engine::default()
    });
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a request of so many bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

/// Replaces the request in the buffer with its answer.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    let request = BUFFER.take();
    BUFFER.set(crate::stack::deeper(|| ENGINE.with_borrow_mut(|engine| engine.answer(&request))));
}

#[unsafe(no_mangle)]
extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
