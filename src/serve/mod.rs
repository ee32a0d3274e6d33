//! The students' upload page.
