//! Scans on a mock disk, with bands and segments so small that a small board has many.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::super::solver::Solver;
use super::support::{arithmetic_for, bench, count, random_instance, tracked, with};
use crate::arith::{Ring, Tally, Track};
use crate::engines::split::schemes;
use crate::engines::split::{
    Disk, DiskNeed, Medium, Scheme, SplitScan, TableUse, lightest_scheme, planned,
};
use crate::engines::{Scan, Status};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::{Engine, Scratch};

const NARROW: Ring = Ring::Modulo(1_000_000_007);
const WIDE: Ring = Ring::Modulo((1 << 61) - 1);

#[derive(Clone, Copy, Debug)]
enum Fault {
    Full,
    LostWrite,
    FlippedInWriting,
    ShortRead,
    FlippedInReading,
}

#[derive(Default)]
struct Platter {
    bytes: Vec<u8>,
    reads: usize,
    writes: usize,
    /// The fault to come, with the number of the read or write that it strikes.
    fault: Option<(Fault, usize)>,
    has_struck: bool,
}

/// Clones share the platter.
#[derive(Clone, Default)]
struct MockDisk(Arc<Mutex<Platter>>);

impl Medium for MockDisk {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let platter = &mut *self.0.lock().unwrap();
        bytes.copy_from_slice(&platter.bytes[offset as usize..][..bytes.len()]);
        platter.reads += 1;
        match platter.fault.filter(|&(_, at)| at == platter.reads) {
            Some((Fault::ShortRead, _)) => {
                platter.has_struck = true;
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            Some((Fault::FlippedInReading, at)) => {
                platter.has_struck = true;
                bytes[at % bytes.len()] ^= 0x80;
            }
            _ => {}
        }
        Ok(())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let platter = &mut *self.0.lock().unwrap();
        let end = offset as usize + bytes.len();
        platter.bytes.resize(end.max(platter.bytes.len()), 0);
        let stored = &mut platter.bytes[offset as usize..end];
        platter.writes += 1;
        match platter.fault.filter(|&(_, at)| at == platter.writes) {
            Some((Fault::Full, _)) => {
                platter.has_struck = true;
                return Err(io::ErrorKind::StorageFull.into());
            }
            Some((Fault::LostWrite, _)) => platter.has_struck = stored != bytes,
            Some((Fault::FlippedInWriting, at)) => {
                platter.has_struck = true;
                stored.copy_from_slice(bytes);
                stored[at % bytes.len()] ^= 1;
            }
            _ => stored.copy_from_slice(bytes),
        }
        Ok(())
    }
}

struct Job {
    instance: Instance,
    scheme: Scheme,
    ring: Ring,
    memory_bytes: u64,
}

impl Job {
    fn new(instance: Instance, ring: Ring, memory_bytes: u64) -> Self {
        let scheme = lightest_scheme(&instance, &bench());
        Self {
            scheme: schemes::compact(scheme.unwrap()),
            instance,
            ring,
            memory_bytes,
        }
    }

    /// The count, and what it was said to need.
    fn run_on(&self, mock: &MockDisk) -> Result<(Tally, DiskNeed)> {
        let bench = &mut bench();
        let limits = &bench.limits.clone();
        let split = planned(&self.instance, self.scheme, TableUse::Made, bench)?;
        assert!(split.survey().can_end);
        let arithmetic = arithmetic_for(self.ring, split);
        let cost = split.costs(&[arithmetic], limits)?.of(arithmetic);
        let need = DiskNeed::of(cost, self.memory_bytes);
        let scratch = Scratch::new(Path::new("mock"));
        let disk = Disk::on(Box::new(mock.clone()), need, &scratch, &limits.budget)?;
        let scan = SplitScan::new(split, arithmetic, self.ring, &limits.budget)?;
        let mut scan = scan.on_disk(disk, &limits.budget)?;
        while scan.step(limits)? != Status::Finished {}
        Ok((scan.into_tally(), need))
    }

    fn by_memo(&self, ring: Ring) -> Tally {
        count(Solver::new(&with(Engine::Memo)), &self.instance, ring)
    }

    fn check(&self) -> Tally {
        let mock = MockDisk::default();
        let (found, need) = self.run_on(&mock).unwrap();
        let context = format!("{:?} {:?} {}", self.instance, self.scheme, self.ring);
        if self.ring == Ring::Bound {
            assert!(
                self.by_memo(Ring::Exact).total() <= found.total(),
                "{context}"
            );
        } else {
            assert_eq!(found, self.by_memo(self.ring), "{context}");
        }
        // How long the counts will grow is only a guess.
        if self.ring != Ring::Exact {
            let taken = mock.0.lock().unwrap().bytes.len() as u64;
            assert!(taken <= need.disk_bytes, "{taken} {need:?} {context}");
        }
        found
    }
}

#[test]
fn random_boards_count_the_same_on_disk() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut with_tilings = 0;
    for _ in 0..300 {
        let instance = random_instance(&mut random);
        let schemes = [
            schemes::whole(&instance),
            schemes::with_middle_anchors(&instance),
            schemes::meeting_halfway(&instance),
        ];
        let rings = match instance.track {
            Track::Least => &[Ring::Exact, WIDE][..],
            _ => &[Ring::Exact, WIDE, NARROW],
        };
        let job = Job {
            scheme: *schemes.choose(&mut random).unwrap(),
            ring: *rings.choose(&mut random).unwrap(),
            memory_bytes: random.random_range(0..200_000),
            instance,
        };
        if job.scheme.placing().is_allowed_on(&job.instance) {
            with_tilings += usize::from(!job.check().is_empty());
        }
    }
    assert!(with_tilings >= 40, "only {with_tilings} boards had tilings");
}

#[test]
fn bands_may_end_within_a_group() {
    // These meet in the middle with one table and with two, and have counts of several limbs.
    for size in ["30x18", "31x18"] {
        for ring in [Ring::Exact, Ring::Bound, NARROW, WIDE] {
            for memory_bytes in [0, 150_000, 400_000] {
                Job::new(Instance::parse(size, "1x1,2x2"), ring, memory_bytes).check();
            }
        }
    }
    for track in [Track::Every, Track::Least] {
        Job::new(
            tracked(Instance::parse("8x14", "1x1,2x2"), track),
            Ring::Exact,
            0,
        )
        .check();
    }
}

#[test]
fn a_fault_is_an_error_wherever_it_strikes() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for size in ["12x15", "13x15"] {
        let job = Job::new(Instance::parse(size, "1x1,2x2"), NARROW, 0);
        let sound = MockDisk::default();
        let (expected, _) = job.run_on(&sound).unwrap();
        let writes = sound.0.lock().unwrap().writes;
        for fault in [
            Fault::Full,
            Fault::LostWrite,
            Fault::FlippedInWriting,
            Fault::ShortRead,
            Fault::FlippedInReading,
        ] {
            let mut errors = 0;
            let at_random = (0..8).map(|_| random.random_range(1..=writes));
            for at in at_random.chain([1, writes]) {
                let mock = MockDisk::default();
                mock.0.lock().unwrap().fault = Some((fault, at));
                let result = job.run_on(&mock).map(|(tally, _)| tally);
                if mock.0.lock().unwrap().has_struck {
                    assert_eq!(result.unwrap_err().kind(), ErrorKind::Io, "{fault:?} {at}");
                    errors += 1;
                } else {
                    assert_eq!(result.unwrap(), expected);
                }
            }
            assert!(errors > 0, "{fault:?} never struck");
        }
    }
}
