//! Write a memweir module: give one function to [`gate!`], to [`project_rule!`], or one to each.

#[doc(hidden)]
pub mod abi;

pub use abi::log;
pub use serde_json::{self, Map, Value};

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A stored memory, or one about to be stored.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Memory {
    pub content: String,
    pub project: String,
    pub r#type: String,
    pub tags: Vec<String>,
    pub metadata: Map<String, Value>,
    pub source: String,
    /// RFC 3339.
    pub created_at: String,
}

/// What the server's own judge made of the pair.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Judge {
    /// `replaces`, `conflicts`, `duplicate`, `unrelated`, `failed`, or `none` if not asked.
    pub verdict: String,
    pub reason: String,
}

/// Asks whether `new` may supersede `old`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, bound(deserialize = "Config: Default + Deserialize<'de>"))]
pub struct GateInput<Config = Value> {
    /// RFC 3339.
    pub now: String,
    pub store: String,
    /// What the module was deployed with, or the type's default.
    pub config: Config,
    pub caller: String,
    pub context: String,
    /// `None` when the two were not compared.
    pub cosine: Option<f64>,
    pub judge: Judge,
    pub old: Memory,
    pub new: Memory,
}

/// A gate's answer, with its reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verdict", content = "reason", rename_all = "lowercase")]
pub enum Decision {
    /// Keeps the old memory live.
    Veto(String),
    /// Evidence for superseding. Means `Pass` unless the module was deployed with `--may-approve`.
    Approve(String),
    /// Leaves the decision to the judge and the other gates.
    Pass(String),
}

/// Asks which project `memory` belongs to.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, bound(deserialize = "Config: Default + Deserialize<'de>"))]
pub struct ProjectInput<Config = Value> {
    /// RFC 3339.
    pub now: String,
    pub store: String,
    /// What the module was deployed with, or the type's default.
    pub config: Config,
    pub caller: String,
    /// Those the store declares.
    pub projects: Vec<String>,
    pub memory: Memory,
    /// Such as `cwd` and `git_remote`.
    pub hints: BTreeMap<String, String>,
}

/// A project rule's answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    project: Option<String>,
    reason: String,
}

impl Choice {
    /// Files the memory under a project. One the store does not declare refuses the write.
    pub fn named(project: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { project: Some(project.into()), reason: reason.into() }
    }

    /// Leaves the choice to the next rule.
    pub fn none(reason: impl Into<String>) -> Self {
        Self { project: None, reason: reason.into() }
    }
}

/// Exports a `fn(GateInput<Config>) -> Decision` as the module's gate.
#[macro_export]
macro_rules! gate {
    ($decide:expr) => {
        #[no_mangle]
        extern "C" fn memweir_supersede_gate(_: u32, _: u32) -> u64 {
            $crate::abi::call::<$crate::GateInput<_>, $crate::Decision>($decide)
        }
    };
}

/// Exports a `fn(ProjectInput<Config>) -> Choice` as the module's project rule.
#[macro_export]
macro_rules! project_rule {
    ($choose:expr) => {
        #[no_mangle]
        extern "C" fn memweir_resolve_project(_: u32, _: u32) -> u64 {
            $crate::abi::call::<$crate::ProjectInput<_>, $crate::Choice>($choose)
        }
    };
}
