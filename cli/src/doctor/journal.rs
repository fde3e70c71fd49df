//! Whether the guard could record a loop.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::mistakes::Mistake;
use dsh_unloop::journal::Journal;

/// Why the journal of `home` cannot be written, if so. Only trying tells, so this makes a file and deletes it.
pub(super) fn obstacle(home: &Path) -> Option<Mistake> {
    let journal = Journal::under(home);
    let ([_, incidents], [_, outcomes]) = (journal.files(), journal.outcome_files());
    [incidents, outcomes].iter().find_map(|file| {
        let error = try_writing(file).err()?;
        Some(Mistake {
            problem: format!("cannot write the journal {}: {error}", file.display()),
            fix: format!(
                "make {} a folder whose files you may write, or set `journal: false`",
                file.parent()?.display()
            ),
        })
    })
}

fn try_writing(file: &Path) -> io::Result<()> {
    match File::options().append(true).open(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        opened => return opened.map(drop),
    }
    // A link that leads nowhere is in the way as much as a file.
    let Some(folder) = file.ancestors().skip(1).find(|folder| folder.symlink_metadata().is_ok()) else {
        return Ok(());
    };
    let probe = folder.join(".unloop-probe");
    File::create(&probe)?;
    // Another host that is starting may have deleted it.
    _ = fs::remove_file(probe);
    Ok(())
}
