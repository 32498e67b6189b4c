//! A puzzle of BurrTools as a problem.

use super::Problem;
use crate::error::Result;
use crate::files::read::burrtools;

impl Problem {
    /// Reads the bytes of an `.xmpuzzle` file. Its tilings are the puzzle's assemblies, whether or
    /// not they come apart. A file with several problems needs the `number` of one, from 1.
    ///
    /// ```
    /// let file = r#"<puzzle><shapes><voxel x="3" y="1" z="1">+#+</voxel>
    ///     <voxel x="2" y="1" z="1">##</voxel></shapes><problems><problem>
    ///     <shapes><shape id="1" count="1"/></shapes><result id="0"/></problem></problems></puzzle>"#;
    /// let problem = tilecount::Problem::read_burrtools(file.as_bytes(), None)?;
    /// assert_eq!(problem.count()?, 2_u8.into());
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn read_burrtools(bytes: &[u8], number: Option<usize>) -> Result<Self> {
        let (board, tiles) = burrtools::read(bytes, number)?;
        Ok(Self::new(board, tiles))
    }
}
