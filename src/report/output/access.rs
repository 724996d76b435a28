//! Who may use a file, and whether another file can take its place without changing that.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

/// The refusal of a file that could be written into, but not replaced.
pub fn irreplaceable(cause: &str) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, format!("it cannot be replaced whole, since {cause}"))
}

/// The old file at `path`, if there is one. It is an error if a rename must not replace it.
pub fn replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    let old = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        old => old?,
    };
    // A rename would replace it all the same, and root may open anything.
    if old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    File::options().write(true).open(path)?;
    #[cfg(unix)]
    if old.nlink() > 1 {
        return Err(irreplaceable("it has another hard link"));
    }
    #[cfg(target_os = "linux")]
    if linux::is_mount_point(path) {
        return Err(irreplaceable("it is mounted by itself"));
    }
    Ok(Some(old))
}

/// Makes a file with the access of any new one, or else for its owner alone. Whoever opens a file
/// keeps it open, so its access must never be wider than it will end.
pub fn create(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(if is_private { 0o600 } else { 0o666 });
    _ = is_private;
    options.write(true).create_new(true).open(path)
}

/// Gives `new` the access of the `old` file at `path`. Only what differs is set, because a file
/// system that gives all its files one owner and mode may refuse to set them.
#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn copy(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    let own = new.metadata()?;
    if (own.uid(), own.gid()) != (old.uid(), old.gid()) {
        fchown(new, Some(old.uid()), Some(old.gid()))
            .map_err(|_| irreplaceable("a new file cannot be given its owner and group"))?;
    }
    // Before the mode, whose group bits are an ACL's mask and without it would be the group's own.
    #[cfg(target_os = "linux")]
    linux::copy_acl(path, new).map_err(|_| irreplaceable("a new file cannot be given its ACL"))?;
    let mode = old.mode() & 0o777;
    if new.metadata()?.mode() & 0o777 != mode {
        new.set_permissions(PermissionsExt::from_mode(mode))
            .map_err(|_| irreplaceable("a new file cannot be given its mode"))?;
    }
    Ok(())
}

/// Windows has no owner or mode to set, and a new file takes its ACL from its folder.
#[cfg(not(unix))]
pub fn copy(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::path::Path;

    use rustix::buffer::spare_capacity;
    use rustix::fs::{self, AtFlags, CWD, StatxAttributes, StatxFlags, XattrFlags};
    use rustix::io::{Errno, Result};

    /// The extended attributes that grant access.
    const ACLS: [&str; 3] = ["system.posix_acl_access", "system.nfs4_acl", "security.selinux"];
    /// Linux allows no longer value.
    const VALUE_BYTES: usize = 1 << 16;

    /// Whether a file is mounted by itself, as in a container, so that nothing can be renamed over it.
    pub fn is_mount_point(path: &Path) -> bool {
        fs::statx(CWD, path, AtFlags::empty(), StatxFlags::empty())
            .is_ok_and(|found| found.stx_attributes.contains(StatxAttributes::MOUNT_ROOT))
    }

    /// It also takes away an ACL that `new` has only from its folder's default.
    pub fn copy_acl(old: &Path, new: &File) -> Result<()> {
        ACLS.into_iter().try_for_each(|name| {
            let wanted = attribute(|value| fs::getxattr(old, name, spare_capacity(value)))?;
            let own = attribute(|value| fs::fgetxattr(new, name, spare_capacity(value)))?;
            match wanted {
                _ if wanted == own => Ok(()),
                Some(value) => fs::fsetxattr(new, name, &value, XattrFlags::empty()),
                None => fs::fremovexattr(new, name),
            }
        })
    }

    fn attribute(get: impl FnOnce(&mut Vec<u8>) -> Result<usize>) -> Result<Option<Vec<u8>>> {
        let mut value = Vec::with_capacity(VALUE_BYTES);
        match get(&mut value) {
            Err(Errno::NODATA | Errno::NOTSUP) => Ok(None),
            read => read.map(|_| Some(value)),
        }
    }
}
