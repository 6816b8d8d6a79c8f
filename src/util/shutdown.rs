//! Ctrl-C: finish the write in hand, clean up, and exit.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};

type Action = Box<dyn FnOnce() + Send>;

static ACTIONS: Mutex<BTreeMap<u64, Action>> = Mutex::new(BTreeMap::new());
static LAST_STEP: Mutex<Option<Action>> = Mutex::new(None);
static GATE: RwLock<()> = RwLock::new(());

pub fn listen() -> std::io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        if let Some(step) = lock(&LAST_STEP).take() {
            step();
        }
        // Neither lock is given back, so the other threads stop at their next write or clean-up
        // and never take the shutdown for a student's failure.
        let _gate = GATE.write();
        let mut actions = lock(&ACTIONS);
        std::mem::take(&mut *actions).into_values().for_each(|action| action());
        anstream::eprintln!("\nStopped.");
        std::process::exit(128 + signal);
    });
    Ok(())
}

/// Has a signal wait for this step, which may still write files.
pub fn finish_with(step: impl FnOnce() + Send + 'static) {
    *lock(&LAST_STEP) = Some(Box::new(step));
}

/// Runs a short step that a signal must not cut in half. Steps must not be nested.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _gate = GATE.read();
    step()
}

/// Runs its action when it is dropped or when a signal arrives, whichever is first.
pub struct Cleanup(u64);

impl Cleanup {
    pub fn new(action: impl FnOnce() + Send + 'static) -> Cleanup {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        lock(&ACTIONS).insert(id, Box::new(action));
        Cleanup(id)
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        let mut actions = lock(&ACTIONS);
        if let Some(action) = actions.remove(&self.0) {
            action();
        }
    }
}

/// Locks even after another thread has panicked, since clean-up must still happen then.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
