//! Which listed person handed in which work. What could be read two ways is flagged.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::register::{Lms, RowNames};
use super::roster::{Id, IdKind, MatchDoubt, Person, Student};
use super::sheet::{folded, identifier};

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
}

/// Gives each listed person a student, who is new if they handed in nothing of their own, and tells
/// `placed` of each. A group's row gives way to its members'.
pub fn enrol(
    students: &mut Vec<Student>,
    mut people: Vec<Person>,
    placed: impl Fn(&mut Student, usize),
) {
    add_repository_names(students, &mut people);
    let mut by_group = Index::default();
    for (place, student) in students.iter().enumerate().filter(|(_, student)| !student.dropped) {
        by_group.add(identifier(&student.key), place);
        by_group.add(identifier(&student.name.replace('_', " ")), place);
        by_group.add(folded(&student.name), place);
    }
    let group_of = |person: &Person| {
        let spellings = |group: &String| {
            [identifier(&group.replace('_', " ")), identifier(group), folded(group)]
        };
        person.groups.iter().flat_map(spellings).find_map(|name| by_group.find(&name))
    };
    let groups: Vec<Option<usize>> = people.iter().map(group_of).collect();
    let group_rows: HashSet<usize> = groups.iter().flatten().copied().collect();

    let mut matches = vec![None; people.len()];
    // A dropped row takes only a person whom no other row fits.
    for dropped in [false, true] {
        let open = students.iter().map(|student| student.dropped == dropped).collect();
        let mut matcher = Matcher { students, people: &people, open, matches: &mut matches };
        matcher.by_account(&group_rows);
        matcher.by_id();
        matcher.by_name();
    }

    let mut keys = RowNames::of(students.iter().map(|student| &student.key));
    for (row, person) in people.iter().enumerate() {
        let mut ids =
            person.account.iter().map(|(_, id)| id).chain(person.ids.iter().map(|id| &id.text));
        let listed_as = RowNames::plain(&person.name, ids.next().unwrap_or(&person.email));
        let place = matches[row].unwrap_or_else(|| {
            students.push(Student { key: keys.fresh(&listed_as), ..Student::default() });
            students.len() - 1
        });
        // An extension that was given before they handed in still finds them afterwards.
        students[place].ids.push(Id { kind: IdKind::Unknown, column: "student", text: listed_as });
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

/// GitHub Classroom names a repository `lab-1-ann` for the user or team `ann`. The start that explains
/// most folders is the assignment's.
fn add_repository_names(students: &[Student], people: &mut [Person]) {
    let slug = |name: &String| identifier(name).replace(' ', "-");
    let is_login = |id: &&Id| id.kind == IdKind::GitHub;
    let on_github = people.iter().filter(|person| person.ids.iter().any(|id| is_login(&id)));
    let logins = on_github.clone().flat_map(|it| &it.ids).filter(is_login).map(|id| &id.text);
    let owners: HashSet<String> =
        logins.chain(on_github.flat_map(|it| &it.groups)).map(slug).collect();
    let mut votes: BTreeMap<String, usize> = BTreeMap::new();
    for folder in students.iter().map(|student| identifier(&student.key)) {
        let cuts = [0].into_iter().chain(folder.match_indices('-').map(|(at, _)| at + 1));
        for at in cuts.filter(|at| owners.contains(&folder[*at..])) {
            *votes.entry(folder[..at].to_owned()).or_default() += 1;
        }
    }
    let best = votes.into_iter().max_by_key(|(start, votes)| (*votes, Reverse(start.len())));
    let Some((start, _)) = best else { return };
    for person in people {
        let login = person.ids.iter().find(is_login);
        let repository =
            login.map(|id| Id { text: format!("{start}{}", id.text), column: "repository", ..*id });
        person.ids.extend(repository);
        let team = person.groups.first().filter(|team| !team.is_empty());
        let team = team.map(|team| format!("{start}{}", slug(team)));
        person.groups.extend(team);
    }
}

struct Matcher<'a> {
    students: &'a mut [Student],
    people: &'a [Person],
    /// For each student, whether they may still be matched.
    open: Vec<bool>,
    /// The student of each person.
    matches: &'a mut [Option<usize>],
}

impl<'a> Matcher<'a> {
    fn unmatched_people(&self) -> Vec<(usize, &'a Person)> {
        self.people.iter().enumerate().filter(|(row, _)| self.matches[*row].is_none()).collect()
    }

    fn open_students(&self) -> impl Iterator<Item = (usize, &Student)> {
        self.students.iter().enumerate().filter(|(place, _)| self.open[*place])
    }

    fn join(&mut self, row: usize, place: usize, doubt: Option<MatchDoubt>) {
        if self.open[place] && self.matches[row].is_none() {
            (self.open[place], self.matches[row]) = (false, Some(place));
            self.students[place].doubt = doubt;
        }
    }

    /// Two accounts in one LMS are two people, whatever else they share.
    fn may_be(&self, person: &Person, place: usize) -> bool {
        match (&person.account, &self.students[place].account) {
            (Some((listed_in, id)), Some((handed_in_to, own))) => {
                listed_in != handed_in_to || id == own
            }
            _ => true,
        }
    }

    fn by_account(&mut self, groups: &HashSet<usize>) {
        let name = |(lms, id): &(Lms, String)| format!("{lms} {}", identifier(id));
        let mut accounts = Index::default();
        for (place, student) in self.open_students() {
            accounts.add(student.account.as_ref().map(name).unwrap_or_default(), place);
        }
        for (row, person) in self.unmatched_people() {
            let Some(account) = &person.account else { continue };
            let Some(place) = accounts.find(&name(account)) else { continue };
            // Moodle numbers groups and students apart, so a group's number may be a student's too.
            // Under blind marking a download calls each student by their identifier.
            let own_name = &self.students[place].name;
            let blind_name = folded(&format!("{own_name}{}", account.1));
            let is_blind = person.ids.iter().any(|id| folded(&id.text) == blind_name);
            match account.0 {
                Lms::Moodle if groups.contains(&place) => {}
                Lms::Moodle if !is_blind && names_differ(&person.name, own_name) => {
                    self.students[place].doubt = Some(MatchDoubt::OtherName);
                }
                _ => self.join(row, place, None),
            }
        }
    }

    /// Each id that a person and a student share, with its column, and whether it is Canvas's own number
    /// against a number that could be anything.
    fn shared_ids(&mut self) -> Vec<(usize, usize, &'static str, bool)> {
        let mut holders: HashMap<String, Vec<(usize, IdKind)>> = HashMap::new();
        for (place, student) in self.open_students() {
            for (id, kind) in student.identifiers() {
                let known = holders.entry(id).or_default();
                if known.iter().all(|(other, _)| *other != place) {
                    known.push((place, kind));
                }
            }
        }
        let mut shared = Vec::new();
        for (row, person) in self.unmatched_people() {
            let email = Id { kind: IdKind::School, column: "email", text: person.email.clone() };
            for id in person.ids.iter().chain([&email]) {
                for &(place, kind) in holders.get(&identifier(&id.text)).into_iter().flatten() {
                    let is_guess = [kind, id.kind].contains(&IdKind::Unknown);
                    if !(is_guess || kind == id.kind) || !self.may_be(person, place) {
                        continue;
                    }
                    let own_name = &self.students[place].name;
                    if is_guess && is_number(&id.text) && names_differ(&person.name, own_name) {
                        self.students[place].doubt = Some(MatchDoubt::OtherName);
                    } else {
                        shared.push((place, row, id.column, is_guess && id.kind == IdKind::Canvas));
                    }
                }
            }
        }
        shared
    }

    /// A class is named by one kind of id, so a column weighs as much as the number of rows that it fits.
    fn by_id(&mut self) {
        let shared = self.shared_ids();
        let mut fits: HashMap<&str, usize> = HashMap::new();
        shared.iter().for_each(|(_, _, column, _)| *fits.entry(*column).or_default() += 1);
        let best_fit = fits.values().max().copied().unwrap_or(0);
        let mut weights: BTreeMap<usize, BTreeMap<usize, usize>> = BTreeMap::new();
        for (place, row, column, is_canvas_guess) in shared {
            let weight = if is_canvas_guess && fits[column] < best_fit { 0 } else { fits[column] };
            *weights.entry(place).or_default().entry(row).or_default() += weight;
        }
        let mut pairs = Vec::new();
        for (place, people) in weights {
            let most = people.values().max().copied().unwrap_or(0);
            match people.iter().filter(|(_, weight)| **weight == most).collect::<Vec<_>>()[..] {
                _ if most == 0 => {}
                [(row, _)] => pairs.push((Reverse(most), place, *row, people.len() > 1)),
                _ => {
                    (self.open[place], self.students[place].doubt) =
                        (false, Some(MatchDoubt::SharedId))
                }
            }
        }
        pairs.sort_unstable();
        for (_, place, row, is_contested) in pairs {
            self.join(row, place, is_contested.then_some(MatchDoubt::Contested));
        }
    }

    /// By a name that only one person on each side has.
    fn by_name(&mut self) {
        let mut listed: HashMap<String, Vec<usize>> = HashMap::new();
        for (row, person) in self.people.iter().enumerate() {
            name_forms(&person.name)
                .into_iter()
                .for_each(|form| listed.entry(form).or_default().push(row));
        }
        let mut named: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (place, student) in self.open_students() {
            named.entry(folded(&student.name)).or_default().push(place);
        }
        for (name, places) in named {
            let rows = listed.get(&name).map_or(&[][..], Vec::as_slice);
            for &place in &places {
                let is_free = |row: &&usize| {
                    self.matches[**row].is_none() && self.may_be(&self.people[**row], place)
                };
                let Some(&row) = rows.iter().find(is_free) else { continue };
                if rows.len() > 1 || places.len() > 1 {
                    self.students[place].doubt = Some(MatchDoubt::Namesake);
                } else if ids_differ(&self.people[row].ids, &self.students[place].ids) {
                    self.students[place].doubt = Some(MatchDoubt::OtherId);
                } else {
                    self.join(row, place, None);
                }
            }
        }
    }
}

fn is_number(text: &str) -> bool {
    identifier(text).bytes().all(|byte| byte.is_ascii_digit())
}

/// Both have a student number, or both a username, and they share none.
fn ids_differ(one: &[Id], other: &[Id]) -> bool {
    let shapes = |ids: &[Id]| -> HashSet<bool> {
        let given_by_school =
            ids.iter().filter(|id| id.kind == IdKind::School && !id.text.contains('@'));
        given_by_school.map(|id| is_number(&id.text)).collect()
    };
    !shapes(one).is_disjoint(&shapes(other))
}

fn words(name: &str) -> Vec<String> {
    name.split([' ', ',']).map(folded).filter(|word| !word.is_empty()).take(12).collect()
}

/// "Doe, Jane" and "Jane Doe" both give `doejane` and `janedoe`.
fn name_forms(name: &str) -> HashSet<String> {
    let words = words(name);
    (0..words.len()).map(|turn| [&words[turn..], &words[..turn]].concat().concat()).collect()
}

/// Both are names, and neither holds any longer word of the other.
fn names_differ(one: &str, other: &str) -> bool {
    let holds_part = |whole: &str, name: &str| {
        let whole = folded(whole);
        name_forms(name).contains(&whole)
            || words(name).iter().any(|word| word.len() > 2 && whole.contains(word))
    };
    [one, other].iter().all(|name| name.contains(char::is_alphabetic))
        && !holds_part(one, other)
        && !holds_part(other, one)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::gradebook::Gradebook;
    use crate::class::register::{Identity, Register, Submitter};
    use crate::class::roster;

    /// For each of those who handed in, as `key` or `name_id`: their listed name, or the doubt.
    fn matched(lms: Lms, handed_in: &[&str], list: &str) -> Vec<String> {
        let submitter = |key: &&str| {
            let (name, id) = key.rsplit_once('_').unwrap_or((*key, *key));
            let identity = Identity::new(id, name);
            (key.to_string(), Submitter { lms, identity, attempts: Vec::new() })
        };
        let submitters = handed_in.iter().map(submitter).collect();
        let mut students = roster::students_of(&Register { submitters, ..Register::default() });
        let people = Gradebook::parse(list.as_bytes()).map(|book| book.people());
        let people = people.unwrap_or_else(|_| roster::parse(list.as_bytes()).unwrap());
        enrol(&mut students, people, |student, row| student.gradebook_row = Some(row));
        let outcome = |key: &&str| {
            let rows = students.iter().filter(|student| student.submitter.as_deref() == Some(*key));
            let told = rows.map(|student| match (student.gradebook_row, student.doubt) {
                (Some(_), None) => student.name.clone(),
                (Some(_), Some(_)) => format!("{}?", student.name),
                (None, doubt) => format!("{doubt:?}"),
            });
            told.collect::<Vec<_>>().join("+")
        };
        handed_in.iter().map(outcome).collect()
    }

    #[test]
    fn folders_go_by_the_one_of_canvas_ids_that_fits_the_class() {
        let book = "Student,ID,SIS User ID,SIS Login ID,Section,Lab (1)\nAnn,31,20,a,A,\nBob,98,31,b,A,\nCy,55,66,c,A,\n";
        assert_eq!(matched(Lms::Plain, &["20", "31", "66"], book), ["Ann", "Bob?", "Cy"]);
        assert_eq!(matched(Lms::Plain, &["31", "98"], book), ["Ann?", "Bob"]);
        assert_eq!(matched(Lms::Plain, &["31"], book), ["Some(SharedId)"]);
        assert_eq!(matched(Lms::Plain, &["20", "66", "98"], book), ["Ann", "Cy", "None"]);
    }

    #[test]
    fn canvas_number_is_no_student_number() {
        let roster = |column| format!("name,{column}\nSam Roe,1042\nJane Doe,7\n");
        assert_eq!(matched(Lms::Canvas, &["doejane_1042"], &roster("student id")), ["Jane Doe"]);
        assert_eq!(matched(Lms::Canvas, &["poeal_1042"], &roster("id")), ["Some(OtherName)"]);
    }

    #[test]
    fn a_namesake_with_another_username_gets_nothing() {
        let roster = "name,username\nJane Doe,jdoe2\n";
        assert_eq!(matched(Lms::Blackboard, &["Jane Doe_jdoe"], roster), ["Some(OtherId)"]);
    }

    #[test]
    fn moodles_groups_are_found_in_any_language() {
        let sheet = "Identificatie,Naam,Status,Groep,Cijfer,Maximum,Wijzigbaar,Inzending,Beoordeeld\n\
            Deelnemer 7,Ann Doe,Ingestuurd,Team B,,10,Ja,-,-\nDeelnemer 8,Bob Roe,Ingestuurd,Team A,,10,Ja,-,-\n";
        assert_eq!(matched(Lms::Moodle, &["Team A_7", "Team B_8"], sheet), ["Bob Roe", "Ann Doe"]);
        assert_eq!(
            matched(Lms::Moodle, &["Owls_7", "Deelnemer_8"], sheet),
            ["Some(OtherName)", "Bob Roe"]
        );
    }

    #[test]
    fn github_classrooms_repositories_go_to_their_users_and_teams() {
        let roster = "identifier,github_username,github_id,name,group_name\n\
            Ann Lee,Ann-Lee,1,,\nLee Poe,lee,2,Vader,\nCy Cole,cy,3,,Red Owls\nDee Day,dee,4,,Red Owls\n";
        let folders = ["lab-1-ann-lee", "lab-1-lee", "lab-1-red-owls"];
        assert_eq!(
            matched(Lms::Plain, &folders, roster),
            ["Ann Lee", "Lee Poe", "Cy Cole+Dee Day"]
        );
    }
}
