//! Moves JSON between the host and a hook. An instance serves one call, so nothing is freed.

use serde::{de::DeserializeOwned, Serialize};
use std::cell::RefCell;

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[no_mangle]
extern "C" fn memweir_abi_v1() {}

#[no_mangle]
extern "C" fn memweir_alloc(len: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; len];
        input.as_mut_ptr()
    })
}

/// Runs `hook` on the input and returns its answer's address and length. Input that does not fit `In` traps.
pub fn call<In: DeserializeOwned, Out: Serialize>(hook: impl FnOnce(In) -> Out) -> u64 {
    std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
    let input = serde_json::from_slice(&INPUT.take()).unwrap_or_else(|err| panic!("read the input: {err}"));
    let output = serde_json::to_vec(&hook(input)).expect("write the answer").leak();
    ((output.as_ptr() as u64) << 32) | output.len() as u64
}

/// Adds a line to the module's log. On this target, `println!` goes nowhere.
#[cfg(target_arch = "wasm32")]
pub fn log(line: &str) {
    #[repr(C)]
    struct Span(*const u8, usize);

    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    extern "C" {
        fn fd_write(fd: u32, spans: *const Span, count: usize, written: *mut usize) -> u32;
    }

    const STDERR: u32 = 2;
    let spans = [line, "\n"].map(|text| Span(text.as_ptr(), text.len()));
    // SAFETY: the host only reads the spans, which outlive the call, and writes one usize.
    unsafe { fd_write(STDERR, spans.as_ptr(), spans.len(), &mut 0) };
}

/// Prints a line, in a module's native unit tests.
#[cfg(not(target_arch = "wasm32"))]
pub fn log(line: &str) {
    eprintln!("{line}");
}
