//! What this machine can build.

use super::rust;
use super::toolchain::Compiler;
use super::workspace::Workspace;
use crate::model::{Language, Result};

/// The state of one language's tools. Each `Err` says what is wrong and how to mend it.
#[derive(Debug, Clone)]
pub struct Survey {
    pub language: Language,
    /// Its name and version.
    pub compiler: Result<String, String>,
    pub sanitizers: Result<(), String>,
}

pub fn survey() -> Vec<Survey> {
    [Language::C, Language::Cpp, Language::Rust].map(survey_one).into()
}

fn survey_one(language: Language) -> Survey {
    let found = match language {
        Language::Rust => rust::Toolchain::find().and_then(|toolchain| {
            toolchain.confirm_working(&[])?;
            Ok((toolchain.version.clone(), Ok(())))
        }),
        _ => Compiler::usual(language).and_then(|compiler| {
            compiler.confirm_working(&[])?;
            Ok((compiler.facts.version.clone(), sanitizers(compiler)?))
        }),
    };
    match found {
        Ok((version, sanitizers)) => Survey { language, compiler: Ok(version), sanitizers },
        Err(error) => {
            let sanitizers = Err("they need a compiler".to_owned());
            Survey { language, compiler: Err(error.to_string()), sanitizers }
        }
    }
}

/// Builds a trivial program with sanitizers.
fn sanitizers(compiler: &Compiler) -> Result<Result<(), String>> {
    if let Err(limit) = crate::run::room_for(None) {
        return Ok(Err(format!("they cannot start: {limit}")));
    }
    let workspace = Workspace::new()?;
    let flags = [compiler.compile_flags(true), compiler.link_flags(true)].concat();
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    if let Err(complaint) = compiler.try_trivial(&workspace, &flags)? {
        let packages = if compiler.facts.is_clang {
            "libclang-rt-dev and llvm"
        } else {
            "libasan and libubsan"
        };
        return Ok(Err(format!("{complaint}; install the static runtimes ({packages})")));
    }
    if compiler.facts.is_clang
        && ["llvm-symbolizer", "addr2line"].iter().all(|name| which::which(name).is_err())
    {
        return Ok(Err("faults will have no file and line; install llvm-symbolizer".to_owned()));
    }
    Ok(Ok(()))
}
