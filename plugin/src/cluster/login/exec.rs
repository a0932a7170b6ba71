//! Runs a credential plugin.

use std::{
    io::{self, ErrorKind, IsTerminal},
    process::{Command, Stdio},
};

use scaling_connect::{Exec, ExecCredential, Secret};

use crate::cluster::Log;

/// Its arguments and its standard output may hold secrets, so no message repeats them.
pub fn run(plugin: &Exec, authority: Option<&Secret>, log: Log) -> Result<ExecCredential, String> {
    let name = format!("the credential plugin {}", plugin.command.display());
    let interactive = plugin
        .is_interactive(io::stdin().is_terminal())
        .map_err(|error| format!("{name} {error}"))?;
    let environment = plugin.environment(interactive, authority.map(Secret::expose));
    log(format_args!("running {name}"));
    let output = Command::new(&plugin.command)
        .args(plugin.args.iter().map(Secret::expose))
        .envs(environment.iter().map(|(name, value)| (name, value.expose())))
        .stdin(if interactive { Stdio::inherit() } else { Stdio::null() })
        // This is where it says "open this URL" or "your session has ended".
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| match (error.kind(), plugin.install_hint.trim()) {
            (ErrorKind::NotFound, "") => format!("{name} is not installed"),
            (ErrorKind::NotFound, hint) => {
                let words: Vec<_> = hint.split_whitespace().collect();
                format!("{name} is not installed: {}", words.join(" "))
            }
            _ => format!("{name} does not start: {error}"),
        })?;
    if !output.status.success() {
        return Err(format!("{name} failed ({})", output.status));
    }
    plugin
        .credential(&String::from_utf8_lossy(&output.stdout))
        .map_err(|error| format!("{name} {error}"))
}
