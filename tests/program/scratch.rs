//! `--scratch`, with so little memory that small boards need it.

use crate::shell::Shell;

const ON_DISK: &str = "--memory 12MiB --scratch disk";

fn with_disk() -> Shell {
    let shell = Shell::new();
    shell.ok("mkdir disk");
    shell
}

#[test]
fn what_is_refused_for_memory_is_counted_on_disk() {
    let shell = with_disk();
    for problem in [
        "30x30 --squares 1,2 --mod 1000000007 --verify",
        "29x29 --squares 1,2",
        "20x20 --squares 1,2 --by 2x2 --mod 1000003",
        "28x28 --squares 1,2 --fewest --mod 7",
        "22x22 --squares 1..3 --mod 1009",
        "20x20 --tiles 1x1,domino --mod 1009",
    ] {
        let count = format!("tilecount count {problem}");
        let problem_on_disk = format!("{count} {ON_DISK}");
        shell.refuses(&format!("{count} --memory 12MiB"), 3, &["--scratch"]);
        assert_eq!(shell.ok(&problem_on_disk), shell.ok(&count), "{problem}");
    }
    assert_eq!(shell.ok("ls -A disk"), "");
}

#[test]
fn what_just_fits_the_memory_still_does_with_a_disk() {
    let shell = with_disk();
    let count = "tilecount count 16x15 --squares 1,2 --by 2x2 --mod 2^40 --memory 2MiB";
    assert_eq!(
        shell.ok(&format!("{count} --scratch disk")),
        shell.ok(count)
    );
}

#[test]
fn shards_share_a_folder_and_a_sweep_takes_it() {
    let shell = with_disk();
    let count = "tilecount count 29x29 --squares 1,2";
    let shard = |index| format!("{count} {ON_DISK} --shard {index}/2 > {index}");
    shell.ok(&format!("{} & {}; wait $!", shard(0), shard(1)));
    assert_eq!(shell.ok("tilecount merge 0 1"), shell.ok(count));

    let sweep = "tilecount sweep '{n}x30' --squares 1,2 --mod 1009 -p n=29..31 --format data";
    assert_eq!(shell.ok(&format!("{sweep} {ON_DISK}")), shell.ok(sweep));
}

#[test]
fn an_estimate_gives_the_disk_only_where_it_is_needed() {
    let shell = with_disk();
    let estimate = "tilecount count 30x30 --squares 1,2 --mod 1009 --estimate=full --json";
    let bytes = |options: &str, field: &str| {
        let answer = shell.json(&format!("{estimate} {options}"));
        answer[field].as_u64()
    };
    assert_eq!(bytes("--memory 12MiB", "disk_bytes"), None);
    assert_eq!(bytes("--scratch disk", "disk_bytes"), Some(0));
    let table = 4 * bytes("", "peak_states").unwrap();
    assert!((table..2 * table).contains(&bytes(ON_DISK, "disk_bytes").unwrap()));
    assert!(bytes(ON_DISK, "memory_bytes") < bytes("", "memory_bytes"));
}

#[test]
fn a_bad_folder_or_too_little_room_is_refused() {
    let shell = with_disk();
    let tiny = "tilecount count 2x2 --tiles domino --scratch";
    shell.refuses(&format!("{tiny} nowhere"), 2, &["--scratch", "nowhere"]);
    let count = format!("tilecount count 30x30 --squares 1,2 {ON_DISK}");
    shell.refuses(&format!("ulimit -f 1000; {count}"), 3, &["of disk"]);
    // Here `memo` might seem worth a try, and its refusal would name only the memory.
    let by = "tilecount count 22x22 --squares 1,2 --by 2x2 --memory 24MiB --scratch disk";
    shell.refuses(&format!("ulimit -f 4000; {by}"), 3, &["of disk"]);
}

#[test]
fn an_early_refusal_names_the_disk_unless_none_could_do() {
    let shell = with_disk();
    let count = |side| format!("tilecount count {side}x{side} --squares 1,2 --memory 100MiB");
    shell.refuses(&count(52), 3, &["states", "with --scratch"]);
    let on_disk = format!("{} --scratch disk", count(200));
    shell.refuses(&on_disk, 3, &["states", "--scratch has only"]);
    let message = shell.ok(&format!("! {} 2>&1", count(200)));
    assert!(!message.contains("--scratch"), "{message}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_count_that_is_killed_leaves_nothing() {
    use std::fs;

    use crate::shell::wait_for;

    let shell = with_disk();
    let folder = shell.path("disk").canonicalize().unwrap();
    let endless = format!("count 30x60000 --squares 1,2 --mod 1000000007 {ON_DISK}");
    let mut child = shell.start(&endless);
    let open_files = format!("/proc/{}/fd", child.id());
    let has_table_open = || {
        let open = fs::read_dir(&open_files).into_iter().flatten().flatten();
        let mut tables = open.filter(|file| fs::metadata(file.path()).is_ok_and(|it| it.len() > 0));
        tables.any(|file| fs::read_link(file.path()).is_ok_and(|path| path.starts_with(&folder)))
    };
    let is_running = wait_for(&mut child, has_table_open);
    assert!(is_running, "{:?}", child.wait_with_output());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(shell.ok("ls -A disk"), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_is_held_in_memory_is_refused() {
    let count = "tilecount count 30x30 --squares 1,2 --memory 12MiB --scratch /dev/shm";
    Shell::new().refuses(count, 2, &["/dev/shm", "held in memory"]);
}
