//! Floating-point exceptions, which stop a program built with `gfortran -ffpe-trap`, and which Fortran's `stop` lists.
//!
//! The library makes infinities and NaNs that no result depends on, such as in a value that is not chosen. A new
//! thread takes its creator's setting, so the workers, which start inside a call, never trap either.

/// Keeps this thread's traps off while it lives, and then restores them and the flags.
pub struct Masked(u32);

/// The bits of MXCSR that turn the traps off.
const MASKS: u32 = 0x1f80;

/// The flag that nearly all arithmetic raises, which is not worth a write.
const INEXACT: u32 = 0x20;

impl Masked {
    #[inline(always)]
    pub fn new() -> Self {
        let caller = read();
        if caller & MASKS != MASKS {
            write(caller | MASKS);
        }
        Self(caller)
    }
}

impl Drop for Masked {
    #[inline(always)]
    fn drop(&mut self) {
        if (read() ^ self.0) & !INEXACT != 0 {
            write(self.0);
        }
    }
}

/// On other processors, few of which can trap, the traps count as off.
#[inline(always)]
fn read() -> u32 {
    #[allow(unused_mut)]
    let mut setting = MASKS;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it writes only `setting`.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut setting, options(nostack, preserves_flags));
    }
    setting
}

#[cold]
#[allow(unused_variables)]
fn write(setting: u32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the setting is the caller's own, or that with the traps off, as Rust assumes them to be.
    unsafe {
        std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const setting, options(nostack, readonly));
    }
}
