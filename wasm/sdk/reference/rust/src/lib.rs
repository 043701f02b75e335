//! The reference guest that contracts/wasm-abi/v1 describes.

use memweir::{Choice, Decision, GateInput, Memory, ProjectInput, Value};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    verdict: String,
    hint: String,
}

fn decide(input: GateInput<Config>) -> Decision {
    let GateInput { now, store, config, caller, context, cosine, judge, old, new } = input;
    memweir::log(&format!("gate in {store}"));
    let cosine = cosine.map_or("null".into(), |cosine| ((cosine * 1000.0).round() as i64).to_string());
    let reason =
        [now, store, caller, context, cosine, judge.verdict, judge.reason, describe(old), describe(new)].join("|");
    match config.verdict.as_str() {
        "veto" => Decision::Veto(reason),
        "approve" => Decision::Approve(reason),
        _ => Decision::Pass(reason),
    }
}

fn choose(input: ProjectInput<Config>) -> Choice {
    let ProjectInput { now, store, config, caller, projects, memory, hints } = input;
    let hint = |name: &str| hints.get(name).cloned().unwrap_or_default();
    let reason = [now, store, caller, projects.join(","), describe(memory), hint("cwd"), hint("git_remote")].join("|");
    match hint(&config.hint) {
        name if projects.contains(&name) => Choice::named(name, reason),
        _ => Choice::none(reason),
    }
}

fn describe(m: Memory) -> String {
    let note = m.metadata.get("note").and_then(Value::as_str).unwrap_or_default().into();
    [m.content, m.project, m.r#type, m.tags.join(","), note, m.source, m.created_at].join(";")
}

memweir::gate!(decide);
memweir::project_rule!(choose);
