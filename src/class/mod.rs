//! Many submissions: gradebooks, marks and similarity.
