//! A maze never panics, and a path exists just when the flood reaches the goal.
#![no_main]

use tilecount::{Maze, flood, shortest_path};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for free in [None, Some("1é")] {
        let Ok(maze) = Maze::read(bytes, free).map(|reading| reading.value) else {
            continue;
        };
        let starts = [maze.starts(), maze.open().cells().take(1).collect()].concat();
        let reached = flood(maze.open(), &starts);
        if let Some(goal) = maze.goal() {
            assert_eq!(
                shortest_path(maze.open(), &starts, goal).is_some(),
                reached.contains(goal)
            );
        }
        let mut painted = Vec::new();
        maze.write_painted(&reached, &maze.usual_paint().to_string(), &mut painted)
            .unwrap();
        assert!(String::from_utf8(painted).is_ok());
    }
});
