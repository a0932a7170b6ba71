//! The limit on how much work one evaluation may do.

use super::Result;
use crate::error::ExtractError;

/// The work that is left. One unit is a node visited, an operation, or 32 bytes of text handled.
///
/// Work is paid for before it is done, so the budget also bounds memory.
#[derive(Debug)]
pub(crate) struct Budget {
    remaining: usize,
}

impl Budget {
    const BYTES_PER_UNIT: usize = 32;

    pub fn new(units: usize) -> Self {
        Self { remaining: units }
    }

    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.remaining = self.remaining.checked_sub(units).ok_or(ExtractError::TooMuchWork)?;
        Ok(())
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes / Self::BYTES_PER_UNIT)
    }
}
