//! The `.zip` in which the web UI exports a session: its log, its subagents' logs, and attachments.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};

/// How every archive that holds a file begins.
pub(super) const MAGIC: &[u8] = b"PK\x03\x04";

/// A file within an archive.
#[derive(Debug)]
pub(super) struct Member {
    archive: PathBuf,
    /// Its path within the archive, which is shown but never opened or created.
    pub(super) name: String,
    method: CompressionMethod,
    is_encrypted: bool,
    place: ZipArchiveEntryWayfinder,
}

fn open(path: &Path, buffer: &mut [u8]) -> io::Result<ZipArchive<FileReader>> {
    ZipArchive::from_file(File::open(path)?, buffer)
        .map_err(|_| io::Error::other("it is not a whole zip archive; export the session again"))
}

/// The files of the archive at `path` whose names are `wanted`, in the archive's order.
pub(super) fn members(path: &Path, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<Member>> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = open(path, &mut buffer)?;
    let (mut entries, mut members) = (archive.entries(&mut buffer), Vec::new());
    while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
        let name = entry.file_path().try_normalize();
        members.extend(name.ok().filter(|name| wanted(name.as_str())).map(|name| Member {
            archive: path.into(),
            name: name.into(),
            method: entry.compression_method(),
            is_encrypted: entry.flags().is_encrypted(),
            place: entry.wayfinder(),
        }));
    }
    Ok(members)
}

impl Member {
    /// Its size when unpacked.
    pub(super) fn bytes(&self) -> u64 {
        self.place.uncompressed_size_hint()
    }

    /// Hands `reader` its bytes as they are unpacked.
    pub(super) fn read<T>(&self, reader: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let archive = open(&self.archive, &mut vec![0; RECOMMENDED_BUFFER_SIZE])?;
        let entry = archive.get_entry(self.place).map_err(io::Error::other)?;
        let unpacked: Box<dyn Read> = match self.method {
            _ if self.is_encrypted => return Err(io::Error::other("it needs a password; unpack it first")),
            CompressionMethod::STORE => Box::new(entry.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
            other => return Err(io::Error::other(format!("it is packed by {other}; unpack it first"))),
        };
        Ok(reader(&mut entry.verifying_reader(unpacked)))
    }
}
