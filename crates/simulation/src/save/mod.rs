//! Save files, and the conversions between a simulation and its [`Description`]. `docs/save-files.md` is the manual.
//!
//! `describe.rs` and `build.rs` are the two directions, and call a file for each kind of object.

mod bodies;
mod build;
mod caches;
mod colliders;
mod common;
mod defaults;
mod describe;
mod fields;
#[cfg(feature = "fluid")]
mod fluids;
mod joint_axes;
mod joints;
mod materials;
#[cfg(feature = "fluid")]
mod plumbing;
mod shapes;
#[cfg(feature = "softbody")]
mod skins;
#[cfg(feature = "softbody")]
mod soft_bodies;
#[cfg(feature = "softbody")]
mod soft_shapes;
mod values;
mod vehicles;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tumult_core::{Error, Result};
use tumult_format::{Description, MAX_BYTES, check_size};
use tumult_math::check;

use self::common::prefix_place;
use crate::{Dimension, Simulation};

/// A description of a [`Simulation`], which every later release can open. It is JSON that a person can read and write.
///
/// It may carry solver caches, with which the release that wrote it goes on bit for bit.
#[derive(Clone)]
pub struct SaveFile {
    description: Description,
    /// Where it was read from, for errors.
    path: Option<PathBuf>,
}

impl std::fmt::Debug for SaveFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("SaveFile")
            .field("path", &self.path)
            .field("dimensions", &self.dimensions())
            .finish_non_exhaustive()
    }
}

/// Its caches are dropped unless this release wrote them for this very description.
impl From<Description> for SaveFile {
    fn from(mut description: Description) -> Self {
        caches::drop_unless_valid(&mut description);
        Self { description, path: None }
    }
}

impl SaveFile {
    /// Reads a file, in UTF-8 or UTF-16. Its values are checked when it is [loaded](Simulation::load).
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_bounded(path).map_err(|error| check::save_file(path.display(), error))?;
        let file = Self::parse(&bytes).map_err(|error| prefix_place(path.display(), ": ", error))?;
        Ok(Self { path: Some(path.into()), ..file })
    }

    /// The same, from the bytes of a file.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Description::from_json(bytes).map(Self::from)
    }

    /// Writes it. The file at `path` is replaced in one move, so a failure leaves the old one whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, json) = (path.as_ref(), self.to_json());
        check_size(json.as_bytes()).map_err(|error| prefix_place(path.display(), ": ", error))?;
        write_atomically(path, json.as_bytes()).map_err(|error| check::save_file(path.display(), error))
    }

    /// Its text.
    pub fn to_json(&self) -> String {
        self.description.to_json()
    }

    /// Its contents, as plain data.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.description.dimensions.into()
    }

    /// Whether it has solver caches. Those of another release, or of a file that was edited, are dropped on reading.
    pub fn has_caches(&self) -> bool {
        self.description.caches.is_some()
    }

    /// The same description alone, which is smaller. It goes on much as the original does, but not with the same bits.
    #[must_use]
    pub fn without_caches(mut self) -> Self {
        self.description.caches = None;
        self
    }

    fn named(&self, error: Error) -> Error {
        self.path.iter().fold(error, |error, path| prefix_place(path.display(), ": ", error))
    }

    fn build<S: Dimension>(&self) -> Result<Simulation<S>> {
        let described = build::build(&self.description)?;
        match &self.description.caches {
            Some(caches) => caches::apply(caches, described).map_or_else(|| build::build(&self.description), Ok),
            None => Ok(described),
        }
    }
}

impl<S: Dimension> Simulation<S> {
    /// Describes it as plain data, without solver caches. GPU cloth is described as it was last read back.
    ///
    /// A closure cannot be described, so a custom field or a pair filter is an error.
    pub fn describe(&self) -> Result<Description> {
        describe::describe(self)
    }

    /// Checks a description and builds it, with the same ids. If it has GPU cloth, a device is opened for that.
    ///
    /// Any caches are ignored. To use them, or a device that is already open, make a [`SaveFile`] from it.
    pub fn from_description(description: &Description) -> Result<Self> {
        let simulation = build::build(description);
        #[cfg(feature = "gpu")]
        let simulation = simulation.and_then(|simulation| simulation.with_gpu_cloths(description, None));
        simulation
    }

    /// Its [description](Self::describe) with its solver caches. Anything that could not be loaded again is an error.
    pub fn save(&self) -> Result<SaveFile> {
        let mut description = self.describe()?;
        // What is written must open. At the edge of the range of coordinates, a joint's anchors may not.
        build::build::<S>(&description)?;
        description.caches = caches::write(self, &description);
        Ok(SaveFile { description, path: None })
    }

    /// Makes the simulation that a file describes, with the same ids. If it has GPU cloth, a device is opened for that.
    pub fn load(file: &SaveFile) -> Result<Self> {
        let simulation = file.build();
        #[cfg(feature = "gpu")]
        let simulation = simulation.and_then(|simulation| simulation.with_gpu_cloths(&file.description, None));
        simulation.map_err(|error| file.named(error))
    }

    /// As [`load`](Self::load), with its GPU cloth on a device that is already open.
    #[cfg(feature = "gpu")]
    pub fn load_on(gpu: &tumult_gpu_cloth::Gpu, file: &SaveFile) -> Result<Self> {
        file.build()
            .and_then(|simulation: Self| simulation.with_gpu_cloths(&file.description, Some(gpu)))
            .map_err(|error| file.named(error))
    }

    #[cfg(feature = "gpu")]
    fn with_gpu_cloths(mut self, description: &Description, gpu: Option<&tumult_gpu_cloth::Gpu>) -> Result<Self> {
        build::add_gpu_cloths(&mut self, description, gpu).map(|()| self)
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    let (metadata, most) = (path.metadata()?, MAX_BYTES as u64);
    // Opening a pipe could wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    } else if metadata.len() > most {
        return Err(io::Error::other(format!("it is over the limit of {} MiB", most >> 20)));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, it is the file behind that is replaced.
    let (path, old) = (path.canonicalize().unwrap_or_else(|_| path.into()), path.metadata().ok());
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not an ordinary file"));
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Made by `File`, so that it has the usual permissions and not a temporary file's.
    let mut draft = tempfile::Builder::new().prefix(".tumult").make_in(folder, |draft| File::create_new(draft))?;
    old.map(|old| draft.as_file().set_permissions(old.permissions())).transpose()?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|refusal| refusal.error)
}
