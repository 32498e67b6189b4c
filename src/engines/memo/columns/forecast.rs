//! What a scan with several columns would take. Nothing but a scan can tell how many lines occur,
//! so it is begun, and the growth of its lists is guessed from there.

use std::time::Duration;

use super::scan::ColumnScan;
use crate::arith::{Ring, Track};
use crate::cover::Cover;
use crate::engines::memo::MemoMethod;
use crate::engines::route::EngineMethod;
use crate::engines::{Forecast, Scan, Status, Workbench};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::Engine;

const PATIENCE: Duration = Duration::from_millis(300);
/// A list grows by a power of the rows for each column, but large tiles add few lines.
const MOST_GROWING_COLUMNS: usize = 3;
/// Adding up this many entries takes about as long as a state of a plain scan.
const ENTRIES_PER_STATE: f64 = 3.0;
/// An entry has a line and two limbs, and about three lists are held for each state of a row.
const BYTES_PER_ENTRY: f64 = 60.0;

impl MemoMethod {
    pub(in crate::engines::memo) fn forecast_columns(
        self,
        cover: &Cover,
        ring: Ring,
        bench: &mut Workbench,
    ) -> Result<Forecast> {
        let limits = &bench.limits;
        let started = limits.control.elapsed();
        let mut brief = limits.clone();
        brief.control = limits.control.within(PATIENCE);
        let mut scan = ColumnScan::new(cover, ring, &limits.budget);
        let mut lines_per_state = 1.0;
        loop {
            match scan
                .step(&brief)
                .and_then(|it| brief.control.check().map(|()| it))
            {
                Ok(Status::Finished) => break,
                Ok(_) => lines_per_state = scan.lines_per_state(),
                Err(error) if error.is_stop() || error.is_for_size() => {
                    limits.control.check()?;
                    let lines = lines_at_end(cover.instance(), lines_per_state, scan.progress());
                    drop(scan);
                    return self.guess_with_lines(cover.instance(), lines, ring, bench);
                }
                Err(error) => return Err(error),
            }
        }
        let entries = scan.effort().peak_states as f64;
        Ok(Forecast {
            engine: Engine::Memo,
            states: entries,
            bytes: entries * BYTES_PER_ENTRY,
            seconds: (limits.control.elapsed() - started).as_secs_f64(),
            ..Forecast::default()
        })
    }

    /// Scales the forecast of a plain scan to states that have so many lines each.
    fn guess_with_lines(
        self,
        instance: &Instance,
        lines: f64,
        ring: Ring,
        bench: &mut Workbench,
    ) -> Result<Forecast> {
        let plain = Instance {
            track: Track::Plain,
            ..instance.without_columns()
        };
        let plain = self.forecast(&plain, ring, bench)?;
        Ok(Forecast {
            states: plain.states * lines,
            bytes: plain.bytes + plain.states * lines * BYTES_PER_ENTRY,
            seconds: plain.seconds * (1.0 + lines / ENTRIES_PER_STATE),
            is_rough: true,
            ..plain
        })
    }
}

/// Guesses the length of a list in the last rows, from that after this share of the rows.
fn lines_at_end(instance: &Instance, lines_so_far: f64, progress: f64) -> f64 {
    if instance.track == Track::Least {
        return 1.0;
    }
    let more_rows = (1.0 / progress).min(instance.rows() as f64);
    let growing_columns = instance.weights_per_tile().min(MOST_GROWING_COLUMNS);
    lines_so_far * more_rows.powi(growing_columns as i32)
}
