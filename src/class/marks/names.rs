//! Whom the `student` cell of a row means.

use std::collections::HashMap;

use crate::class::matching::Index;
use crate::class::register::Register;
use crate::class::roster::Student;
use crate::class::sheet::identifier;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Addressee {
    Group,
    Own,
}

#[derive(Default)]
pub struct Names {
    /// Each student's key, and that of whoever handed in their work.
    students: Vec<(String, Option<String>)>,
    exact: HashMap<String, usize>,
    by_key: Index,
    by_id: Index,
    by_group: HashMap<String, Vec<usize>>,
    found: HashMap<String, (Vec<String>, Addressee)>,
}

impl Names {
    pub fn of<'a>(register: &Register, students: impl Iterator<Item = &'a Student>) -> Self {
        let mut names = Self::default();
        for (place, student) in students.enumerate() {
            names.students.push((student.key.clone(), student.submitter.clone()));
            names.exact.insert(student.key.clone(), place);
            names.by_key.add(identifier(&student.key), place);
            student.identifiers().for_each(|(id, _)| names.by_id.add(id, place));
            names.by_id.add(identifier(&student.name), place);
            let submitter = student.submitter.iter().filter_map(|key| register.submitters.get(key));
            let teams = submitter
                .flat_map(|one| &one.attempts)
                .filter_map(|attempt| attempt.receipt.team.as_ref());
            for group in student.submitter.iter().chain(teams) {
                names.by_group.entry(identifier(group)).or_default().push(place);
            }
        }
        names
    }

    /// The keys of the students. A name is looked up once, since a class has many rows for each.
    pub fn find(&mut self, cell: &str) -> &(Vec<String>, Addressee) {
        if !self.found.contains_key(cell) {
            self.found.insert(cell.to_owned(), self.look_up(cell));
        }
        &self.found[cell]
    }

    fn look_up(&self, cell: &str) -> (Vec<String>, Addressee) {
        let (name, students) = (identifier(cell), &self.students);
        let own = self.exact.get(cell).copied().or_else(|| self.by_key.find(&name));
        let shares_work = |members: &&Vec<usize>| match own {
            Some(own) => {
                members.len() > 1
                    && members.iter().all(|member| students[*member].1 == students[own].1)
            }
            None => members.iter().all(|member| identifier(&students[*member].0) != name),
        };
        let (places, addressee) = match self.by_group.get(&name).filter(shares_work) {
            Some(members) => (members.clone(), Addressee::Group),
            None => (own.or_else(|| self.by_id.find(&name)).into_iter().collect(), Addressee::Own),
        };
        (places.into_iter().map(|place| students[place].0.clone()).collect(), addressee)
    }
}
