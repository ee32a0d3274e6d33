//! The rows of the class, and the people whom a roster or a gradebook lists.

use std::collections::HashSet;

use super::late::Delay;
use super::register::{Lms, Register, Submitter};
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
    pub ids: Vec<Id>,
    /// Their place among the gradebook's students.
    pub gradebook_row: Option<usize>,
    pub delay: Delay,
    pub doubt: Option<MatchDoubt>,
    pub dropped: bool,
}

/// A person in a roster or a gradebook.
#[derive(Debug, Clone, Default)]
pub struct Person {
    pub name: String,
    pub email: String,
    /// The LMS that listed them, and the id that its downloads use.
    pub account: Option<(Lms, String)>,
    pub ids: Vec<Id>,
    /// What may be the name under which their group hands in.
    pub groups: Vec<String>,
    pub delay: Delay,
}

#[derive(Debug, Clone)]
pub struct Id {
    pub kind: IdKind,
    /// The column that it stands in; empty where it comes from a download.
    pub column: &'static str,
    pub text: String,
}

/// Who gave an id out. Those of two kinds can be equal only by chance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum IdKind {
    /// A folder's name, or a column such as `id`.
    Unknown,
    /// A student number, a username or an address.
    School,
    Canvas,
    GitHub,
}

/// Why it is not plain which listed person a piece of work belongs to.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum MatchDoubt {
    #[error("several have this name; {REMEDY}")]
    Namesake,
    #[error("several listed people have this id, so it goes to none of them; {REMEDY}")]
    SharedId,
    #[error("this id is also another person's, in a column that fits the class less well")]
    Contested,
    #[error("the listed person with this id has another name, so they are not matched; {REMEDY}")]
    OtherName,
    #[error("the listed person with this name has another id, so they are not matched; {REMEDY}")]
    OtherId,
}

const REMEDY: &str =
    "say who it is in a roster with the columns student and username, or student and email";

const NAMES: [&str; 4] = ["name", "fullname", "studentname", "student"];
const FIRST_NAMES: [&str; 3] = ["firstname", "givenname", "first"];
const LAST_NAMES: [&str; 4] = ["lastname", "surname", "familyname", "last"];
const EMAILS: [&str; 3] = ["email", "emailaddress", "mail"];
const IDS: [(&str, IdKind); 19] = [
    ("student", IdKind::Unknown),
    ("username", IdKind::School),
    ("id", IdKind::Unknown),
    ("sid", IdKind::School),
    ("studentid", IdKind::School),
    ("studentnumber", IdKind::School),
    ("idnumber", IdKind::School),
    ("userid", IdKind::Unknown),
    ("login", IdKind::School),
    ("loginid", IdKind::School),
    ("netid", IdKind::School),
    ("sisuserid", IdKind::School),
    ("sisloginid", IdKind::School),
    ("orgdefinedid", IdKind::School),
    ("canvasid", IdKind::Canvas),
    ("canvasuserid", IdKind::Canvas),
    ("identifier", IdKind::Unknown),
    ("rosteridentifier", IdKind::Unknown),
    ("githubusername", IdKind::GitHub),
];
const GROUPS: [&str; 7] = ["group", "groupname", "team", "gruppe", "grupo", "groupe", "gruppo"];

/// The columns that say who a row is.
pub struct Columns {
    name: Vec<usize>,
    email: Option<usize>,
    ids: Vec<(usize, &'static str, IdKind)>,
    group: Option<usize>,
}

impl Columns {
    pub fn of(header: &Row) -> Self {
        let split = header.column(&FIRST_NAMES).zip(header.column(&LAST_NAMES));
        let whole = || header.column(&NAMES).into_iter().collect();
        let id = |&(name, kind): &(_, _)| Some((header.column(&[name])?, name, kind));
        Self {
            name: split.map_or_else(whole, |(first, last)| vec![first, last]),
            email: header.column(&EMAILS),
            ids: IDS.iter().filter_map(id).collect(),
            group: header.column(&GROUPS),
        }
    }

    pub fn read(&self, row: &Row) -> Person {
        let cell = |column: usize| {
            Some(row.get(column).trim_start_matches('#')).filter(|cell| !cell.is_empty())
        };
        let id = |&(at, column, kind): &(usize, &'static str, IdKind)| {
            Some(Id { kind, column, text: cell(at)?.to_owned() })
        };
        Person {
            name: self.name.iter().copied().filter_map(cell).collect::<Vec<_>>().join(" "),
            email: row.get(self.email).into(),
            ids: self.ids.iter().filter_map(id).collect(),
            groups: vec![row.get(self.group).into()],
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
        let ids = person.ids.iter().map(|id| &id.text);
        ids.chain([&person.name, &person.email]).any(|cell| !folded(cell).is_empty())
    };
    let mut people: Vec<Person> =
        sheet.rows.iter().map(|row| columns.read(row)).filter(is_somebody).collect();
    // Someone who is in two sections is listed twice.
    let mut seen = HashSet::new();
    people.retain(|person| person.ids.is_empty() || seen.insert(format!("{person:?}")));
    people.iter_mut().for_each(read_classroom_identifier);
    Ok(people)
}

/// In GitHub Classroom's roster, `identifier` is whatever the instructor knows a student by, and `name`
/// whatever the student put in their profile.
fn read_classroom_identifier(person: &mut Person) {
    let Some(id) = person.ids.iter().find(|id| id.column.ends_with("identifier")) else { return };
    if id.text.contains(' ') {
        person.name.clone_from(&id.text);
    } else if id.text.contains('@') && person.email.is_empty() {
        person.email.clone_from(&id.text);
    }
}

pub fn students_of(register: &Register) -> Vec<Student> {
    let student = |(key, submitter): (&String, &Submitter)| {
        let kind = match submitter.lms {
            Lms::Plain => Some(IdKind::Unknown),
            Lms::Canvas => Some(IdKind::Canvas),
            Lms::Blackboard | Lms::Gradescope => Some(IdKind::School),
            // The numbers in these downloads appear in no other list.
            Lms::Moodle | Lms::Brightspace => None,
        };
        let identity = &submitter.identity;
        Student {
            key: key.clone(),
            name: identity.name.clone(),
            email: identity.email.clone(),
            submitter: Some(key.clone()),
            account: Some((submitter.lms, identity.id.clone())),
            ids: Vec::from_iter(kind.map(|kind| Id {
                kind,
                column: "",
                text: identity.id.clone(),
            })),
            ..Student::default()
        }
    };
    register.submitters.iter().map(student).collect()
}

impl Student {
    /// Every exact way to refer to them, as `identifier` gives it.
    pub fn identifiers(&self) -> impl Iterator<Item = (String, IdKind)> {
        let own = [&self.key, &self.email].map(|text| (text, IdKind::School));
        let all = self.ids.iter().map(|id| (&id.text, id.kind)).chain(own);
        all.filter(|(text, _)| !text.is_empty()).map(|(text, kind)| (identifier(text), kind))
    }

    pub fn learn(&mut self, person: &Person) {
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
