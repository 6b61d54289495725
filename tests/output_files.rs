//! `-o` never costs the user a file.

use crate::harness::{Folder, pairs};

#[test]
fn a_failed_command_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::with_model();
    // The fault comes after the first batch of answers has been written.
    folder.write("bad.csv", pairs(0..polydens::BATCH_ROWS as u32 + 10) + "0.5,oops\n");
    folder.write("old", "precious");
    let files = folder.file_count();
    for call in ["fit", "sketch", "merge", "pdf model.json", "score model.json"] {
        folder.refuses(&format!("{call} bad.csv -o old"), 1, &["bad.csv"]);
        assert_eq!(folder.read("old"), "precious");
        assert_eq!(folder.file_count(), files);
    }
}

#[test]
fn an_input_is_replaced_only_by_a_result_that_contains_it() {
    let folder = Folder::with_model();
    let appended = folder.run("pdf model.json pairs.csv --append").stdout;
    folder.refuses("fit pairs.csv -o ./pairs.csv", 2, &["also an input"]);
    folder.refuses("pdf model.json pairs.csv -o pairs.csv", 2, &["also an input"]);
    folder.refuses("sample model.json -n 1 -o model.json", 2, &["also an input"]);
    folder.run("pdf model.json pairs.csv --append -o pairs.csv");
    assert_eq!(folder.read("pairs.csv"), appended);
}

#[test]
fn the_name_of_a_missing_folder_does_not_become_a_file() {
    Folder::with_model().refuses("sample model.json -n 1 -o new/", 1, &["new/", "directory"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_command_leaves_no_draft() {
    use std::io::Write;

    let folder = Folder::with_model();
    let files = folder.file_count();
    let mut command = folder.command("pdf model.json - -o new.csv");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    // This is more than a pipe holds, so the command has opened its output once it is written.
    child.stdin.as_mut().unwrap().write_all(pairs(0..50_000).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.file_count(), files);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

    use super::Folder;

    #[test]
    fn a_named_pipe_is_written_in_place() {
        let folder = Folder::with_model();
        let pipe = folder.path("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
        folder.run("sample model.json -n 3 -o pipe");
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), folder.run("sample model.json -n 3").stdout);
    }

    #[test]
    fn standard_output_by_name_adds_to_the_file_it_is_led_to() {
        let folder = Folder::with_model();
        folder.write("log", "earlier\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        let mut command = folder.command("sample model.json -n 0 -o /dev/fd/1");
        assert!(command.stdout(log).status().unwrap().success());
        assert_eq!(folder.read("log"), "earlier\nx,y\n");
    }

    #[test]
    fn links_and_permissions_survive() {
        let folder = Folder::with_model();
        folder.write("private", "old");
        fs::set_permissions(folder.path("private"), Permissions::from_mode(0o640)).unwrap();
        symlink("private", folder.path("link")).unwrap();
        folder.run("sample model.json -n 0 -o link");
        assert_eq!(folder.read("private"), "x,y\n");

        let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode("private"), 0o640);
        assert_eq!(mode("model.json"), mode("pairs.csv"));
    }
}
