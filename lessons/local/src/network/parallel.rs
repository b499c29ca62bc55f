//! Uses all of the processor: every core, and each core's vector instructions.

use std::sync::Mutex;

/// Calls `work` on each item. Each core takes the next item as soon as it is free.
pub fn for_each<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items);
    let next = || items.lock().ok()?.next();

    // These are the threads that candle multiplies on. A second set would compete with them.
    candle_core::utils::barrier_pool().execute(|_| {
        while let Some(item) = next() {
            work(item);
        }
    });
}

/// Runs `work` with the best vector instructions that this processor has.
///
/// The compiler makes one copy of `work` for each kind of processor. Only code that is inlined
/// becomes part of a copy, so `work` and all that it calls are marked `#[inline(always)]`.
pub fn vectorised(work: impl FnMut()) {
    pulp::Arch::new().dispatch(Work(work));
}

/// pulp also takes a closure directly, but then the compiler does not always inline it.
struct Work<F>(F);

impl<F: FnMut()> pulp::WithSimd for Work<F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(mut self, _: S) {
        self.0();
    }
}
