//! A memweir supersede gate.

use memweir::{Decision, GateInput};
use serde::Deserialize;

#[derive(Default, Deserialize)]
struct Config {
    protected_tags: Option<Vec<String>>,
}

/// Says whether `input.new` may supersede `input.old`. `memweir::log` writes to the module's log.
fn decide(input: GateInput<Config>) -> Decision {
    let protected = input.config.protected_tags.unwrap_or(vec!["pinned".into()]);
    match input.old.tags.iter().find(|tag| protected.contains(tag)) {
        Some(tag) => Decision::Veto(format!("the old memory is tagged {tag}")),
        None => Decision::Pass(String::new()),
    }
}

memweir::gate!(decide);
