//! Tests that need a process of their own.

use std::process::Command;

/// Runs `body` in a process that runs the calling test alone, once for each set of variables.
/// `None` removes a variable.
pub fn alone(environments: &[&[(&str, Option<&str>)]], body: impl FnOnce()) {
    const MARK: &str = "FFTX_TEST_CHILD";
    if std::env::var_os(MARK).is_some() {
        return body();
    }
    for &environment in environments {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([std::thread::current().name().unwrap(), "--exact"]).env(MARK, "1");
        command.env_remove("FFTX_ROUTE").stderr(std::process::Stdio::inherit());
        for (name, value) in environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let output = command.output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && text.contains(" 1 passed"),
            "{environment:?}: {}{text}",
            output.status
        );
    }
}
