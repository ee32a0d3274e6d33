//! Many submissions: gradebooks, marks and similarity.

pub mod similarity;
