//! The folder among the user's own state in which a party's links and journal are kept.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::web::serve::Machine;

/// The state of one party, which only this process uses while it lasts.
pub(super) struct StateFolder {
    path: PathBuf,
    #[expect(dead_code, reason = "it holds the lock")]
    lock: File,
}

impl StateFolder {
    /// The state of the party in this folder. It fails with [`io::ErrorKind::WouldBlock`] if another process has it.
    pub fn lock(party: &Path) -> io::Result<Self> {
        let name = party.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).take(40).collect();
        let number = crc32fast::hash(party.as_os_str().as_encoded_bytes());
        let path = Machine::state_folder(&format!("party-{name}-{number:08x}"))?;
        fs::create_dir_all(&path)?;
        let lock = File::create(path.join("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, lock })
    }

    /// The bytes of a file, unless there is none yet.
    pub fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.path.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    /// Replaces a file whole with one that only this user can read, and gives it open for more.
    pub fn replace(&self, name: &str, contents: &[u8]) -> io::Result<File> {
        let mut file = tempfile::NamedTempFile::new_in(&self.path)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        Ok(file.persist(self.path.join(name))?)
    }

    /// The error for a file that does not hold what it should.
    pub fn damaged(&self, name: &str) -> io::Error {
        io::Error::other(format!("{} is damaged, and has to be deleted", self.path.join(name).display()))
    }
}
