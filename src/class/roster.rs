//! The rows of the class: those who handed in, matched with those whom a roster or gradebook lists.

use std::collections::{HashMap, HashSet};

use super::late::Delay;
use super::register::{Lms, Register, RowNames, Submitter};
use super::sheet::{BadSheet, Row, Sheet, folded, identifier};

/// One row of `grades.csv`.
#[derive(Debug, Clone, Default)]
pub struct Student {
    pub key: String,
    pub name: String,
    pub email: String,
    /// The key in the register of whoever handed in their work.
    pub submitter: Option<String>,
    /// The LMS that their own work came from, and their id there.
    pub account: Option<(Lms, String)>,
    /// All else that a sheet may call them by.
    pub ids: Vec<String>,
    /// Their place among the gradebook's students.
    pub gradebook_row: Option<usize>,
    pub delay: Delay,
}

/// A person in a roster or a gradebook.
#[derive(Debug, Clone, Default)]
pub struct Person {
    pub name: String,
    pub email: String,
    /// The LMS that listed them, and the id that its downloads use.
    pub account: Option<(Lms, String)>,
    pub ids: Vec<String>,
    /// The name under which their group hands in.
    pub group: String,
    pub delay: Delay,
}

const NAMES: [&str; 4] = ["name", "fullname", "studentname", "student"];
const FIRST_NAMES: [&str; 3] = ["firstname", "givenname", "first"];
const LAST_NAMES: [&str; 4] = ["lastname", "surname", "familyname", "last"];
const EMAILS: [&str; 3] = ["email", "emailaddress", "mail"];
const IDS: [&str; 14] = [
    "student",
    "username",
    "id",
    "sid",
    "studentid",
    "studentnumber",
    "idnumber",
    "userid",
    "login",
    "loginid",
    "netid",
    "sisuserid",
    "sisloginid",
    "orgdefinedid",
];
const GROUPS: [&str; 7] = ["group", "groupname", "team", "gruppe", "grupo", "groupe", "gruppo"];

/// The columns that say who a row is.
pub struct Columns {
    name: Vec<usize>,
    email: Option<usize>,
    ids: Vec<usize>,
    group: Option<usize>,
}

impl Columns {
    pub fn of(header: &Row) -> Self {
        let split = header.column(&FIRST_NAMES).zip(header.column(&LAST_NAMES));
        Self {
            name: split.map_or_else(
                || header.column(&NAMES).into_iter().collect(),
                |(first, last)| vec![first, last],
            ),
            email: header.column(&EMAILS),
            ids: IDS.iter().filter_map(|id| header.column(&[id])).collect(),
            group: header.column(&GROUPS),
        }
    }

    pub fn read(&self, row: &Row) -> Person {
        let cells = |columns: &[usize]| -> Vec<String> {
            let filled =
                columns.iter().map(|column| row.get(*column)).filter(|cell| !cell.is_empty());
            filled.map(|cell| cell.trim_start_matches('#').to_owned()).collect()
        };
        Person {
            name: cells(&self.name).join(" "),
            email: row.get(self.email).into(),
            ids: cells(&self.ids),
            group: row.get(self.group).into(),
            ..Person::default()
        }
    }
}

/// A plain roster: any sheet with a column of names, ids or addresses.
pub fn parse(bytes: &[u8]) -> Result<Vec<Person>, BadSheet> {
    let sheet = Sheet::parse(bytes, |row, _| {
        let columns = Columns::of(row);
        !columns.name.is_empty() || !columns.ids.is_empty() || columns.email.is_some()
    })?;
    let columns = Columns::of(&sheet.header);
    let is_somebody = |person: &Person| {
        person.ids.iter().chain([&person.name, &person.email]).any(|cell| !folded(cell).is_empty())
    };
    Ok(sheet.rows.iter().map(|row| columns.read(row)).filter(is_somebody).collect())
}

pub fn students_of(register: &Register) -> Vec<Student> {
    let student = |(key, submitter): (&String, &Submitter)| Student {
        key: key.clone(),
        name: submitter.identity.name.clone(),
        email: submitter.identity.email.clone(),
        submitter: Some(key.clone()),
        account: Some((submitter.lms, submitter.identity.id.clone())),
        // The numbers in these two LMSs' downloads appear in no other list, and could match by chance.
        ids: match submitter.lms {
            Lms::Moodle | Lms::Brightspace => Vec::new(),
            _ => vec![submitter.identity.id.clone()],
        },
        ..Student::default()
    };
    register.submitters.iter().map(student).collect()
}

/// Finds the one thing that has a name. A name that several have finds nothing.
#[derive(Default)]
pub struct Index(HashMap<String, Option<usize>>);

impl Index {
    pub fn add(&mut self, name: String, place: usize) {
        if !name.is_empty() {
            let known = self.0.entry(name).or_insert(Some(place));
            *known = known.filter(|known| *known == place);
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        *self.0.get(name)?
    }

    fn of<T, N: IntoIterator<Item = String>>(things: &[T], names: impl Fn(&T) -> N) -> Self {
        let mut index = Self::default();
        for (place, thing) in things.iter().enumerate() {
            names(thing).into_iter().for_each(|name| index.add(name, place));
        }
        index
    }
}

impl Student {
    /// Every exact way to refer to them, as `identifier` gives it.
    pub fn identifiers(&self) -> Vec<String> {
        self.ids.iter().chain([&self.key, &self.email]).map(|id| identifier(id)).collect()
    }

    fn learn(&mut self, person: &Person) {
        // A listed name is spelt better than one that was made to fit a file name.
        for (own, listed) in [(&mut self.name, &person.name), (&mut self.email, &person.email)] {
            if !listed.is_empty() {
                own.clone_from(listed);
            }
        }
        self.ids.extend(person.ids.iter().cloned());
        self.delay = self.delay.max(person.delay);
        if self.account.is_none() {
            self.account.clone_from(&person.account);
        }
    }
}

/// "Doe, Jane" and "Jane Doe" both give `doejane` and `janedoe`.
fn name_forms(name: &str) -> Vec<String> {
    let words: Vec<String> =
        name.split([' ', ',']).map(folded).filter(|w| !w.is_empty()).take(12).collect();
    (0..words.len()).map(|turn| [&words[turn..], &words[..turn]].concat().concat()).collect()
}

/// Gives each listed person a student, who is new if they handed in nothing of their own, and tells
/// `placed` of each. A group's row gives way to its members'.
pub fn enrol(students: &mut Vec<Student>, people: &[Person], placed: impl Fn(&mut Student, usize)) {
    let by_group = Index::of(students, |s| {
        [identifier(&s.key), identifier(&s.name.replace('_', " ")), folded(&s.name)]
    });
    let group_of = |person: &Person| {
        let names = [
            identifier(&person.group.replace('_', " ")),
            identifier(&person.group),
            folded(&person.group),
        ];
        names.iter().find_map(|name| by_group.find(name))
    };
    let groups: Vec<Option<usize>> = people.iter().map(group_of).collect();
    let group_rows: HashSet<usize> = groups.iter().flatten().copied().collect();
    let matches = match_people(students, people, &group_rows);

    let mut keys = RowNames::of(students.iter().map(|student| &student.key));
    for (row, person) in people.iter().enumerate() {
        let own_id = person.account.iter().map(|(_, id)| id);
        let listed_as = RowNames::plain(
            &person.name,
            own_id.chain(&person.ids).next().unwrap_or(&person.email),
        );
        let place = matches[row].unwrap_or_else(|| {
            students.push(Student { key: keys.fresh(&listed_as), ..Student::default() });
            students.len() - 1
        });
        // An extension that was given before they handed in still finds them afterwards.
        students[place].ids.push(listed_as);
        if students[place].submitter.is_none() {
            students[place].submitter =
                groups[row].and_then(|group| students[group].submitter.clone());
        }
        students[place].learn(person);
        placed(&mut students[place], row);
    }
    let matched: HashSet<usize> = matches.into_iter().flatten().collect();
    let mut places = 0..;
    students.retain(|_| {
        places.next().is_some_and(|at| matched.contains(&at) || !group_rows.contains(&at))
    });
}

/// By the LMS's own id, else by any other id, else by a name that only one person on each side has.
fn match_people(
    students: &[Student],
    people: &[Person],
    groups: &HashSet<usize>,
) -> Vec<Option<usize>> {
    let account = |(lms, id): &(Lms, String)| format!("{lms} {}", identifier(id));
    let by_account = Index::of(students, |student| student.account.as_ref().map(account));
    let by_id = Index::of(students, Student::identifiers);
    let by_name = Index::of(students, |student| [folded(&student.name)]);
    let namesakes = Index::of(people, |person| name_forms(&person.name));
    // Two accounts in one LMS are two people, whatever else they share.
    let may_be = |person: &Person, place: usize| match (&person.account, &students[place].account) {
        (Some((listed_in, _)), Some((handed_in_to, _))) => listed_in != handed_in_to,
        _ => true,
    };
    // Moodle numbers groups and students apart, so a group's number may be a student's too.
    let is_moodle_group = |person: &Person, place: usize| {
        groups.contains(&place) && matches!(person.account, Some((Lms::Moodle, _)))
    };
    let by_own_account = |person: &Person| {
        by_account
            .find(&account(person.account.as_ref()?))
            .filter(|place| !is_moodle_group(person, *place))
    };
    let by_other_id = |person: &Person| {
        let ids = person.ids.iter().chain([&person.email]);
        ids.filter_map(|id| by_id.find(&identifier(id))).find(|place| may_be(person, *place))
    };
    let by_unique_name = |person: &Person| {
        let forms =
            name_forms(&person.name).into_iter().filter(|form| namesakes.find(form).is_some());
        forms.filter_map(|form| by_name.find(&form)).find(|place| may_be(person, *place))
    };

    let mut matches = vec![None; people.len()];
    let mut taken = HashSet::new();
    for way in [&by_own_account as &dyn Fn(&Person) -> Option<usize>, &by_other_id, &by_unique_name]
    {
        for (person, found) in people.iter().zip(&mut matches).filter(|(_, found)| found.is_none())
        {
            *found = way(person).filter(|place| taken.insert(*place));
        }
    }
    matches
}
