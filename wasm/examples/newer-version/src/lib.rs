//! A gate that approves a higher version number of the same thing, and nothing else.

use memweir::{Decision, GateInput};
use serde::Deserialize;

/// A bare number after one of these is a version.
const NAMES: &str = "version go python node node.js java ruby php rust typescript react django rails \
                     postgres postgresql mysql redis kubernetes terraform ubuntu debian";

/// One of these before the version shows that the sentence is about the present, and not a record of a release.
const PRESENT: &str = "use uses using run runs running require requires need needs target targets \
                       pinned current latest";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    names: Vec<String>,
}

fn decide(input: GateInput<Config>) -> Decision {
    if input.old.project != input.new.project {
        return Decision::Pass("the projects differ".into());
    }
    match upgrade(&words(&input.old.content), &words(&input.new.content), &input.config) {
        Ok(reason) => Decision::Approve(reason),
        Err(reason) => Decision::Pass(reason.into()),
    }
}

fn upgrade(old: &[String], new: &[String], config: &Config) -> Result<String, &'static str> {
    let changed: Vec<usize> = (0..old.len().max(new.len())).filter(|&i| old.get(i) != new.get(i)).collect();
    let at = match changed[..] {
        [at] if old.len() == new.len() => at,
        _ => return Err("they do not differ in exactly one word"),
    };
    let before = &old[..at];
    if !before.iter().any(|word| listed(PRESENT, word)) {
        return Err("they do not say what is in use");
    }
    let named = before.last().is_some_and(|word| config.is_name(word));
    match (version(&old[at], named), version(&new[at], named)) {
        (Some(from), Some(to)) if is_higher(&to, &from) => Ok(format!("{} is higher than {}", new[at], old[at])),
        (Some(_), Some(_)) => Err("the version is not higher"),
        _ => Err("what changed is not a version"),
    }
}

impl Config {
    fn is_name(&self, word: &str) -> bool {
        listed(NAMES, word) || self.names.iter().any(|name| name.eq_ignore_ascii_case(word))
    }
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace()
        .map(|word| word.trim_end_matches(['.', ',', ';', ':', '!']).to_ascii_lowercase())
        .filter(|word| word != "now")
        .collect()
}

/// Reads v2, 1.2.3, or any dotted number after a name. Alone, 1.5 may be an amount and 1.2.2026 a date.
fn version(word: &str, named: bool) -> Option<Vec<u32>> {
    let digits = word.strip_prefix('v').unwrap_or(word);
    let parts: Vec<u32> = digits.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let marked = named || word.starts_with('v');
    (marked || parts.len() == 3 && parts.iter().all(|&part| part < 1000)).then_some(parts)
}

/// Compares the parts both have: 16.2 only says more than 16.
fn is_higher(new: &[u32], old: &[u32]) -> bool {
    let shared = new.len().min(old.len());
    new[..shared] > old[..shared]
}

memweir::gate!(decide);
