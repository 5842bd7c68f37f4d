//! Numbers, vectors and polygons in data files.

mod decimal;
mod numbers;
mod vectors;

pub(super) use decimal::Decimal;
