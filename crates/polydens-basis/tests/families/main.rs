//! The named families, held to the stated bounds against exact rational arithmetic.

mod gauss;
mod inputs;
mod oracle;
mod traps;
mod values;
