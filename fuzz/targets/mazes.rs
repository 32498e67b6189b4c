//! A maze never panics, and a path exists just when the flood reaches the goal.
#![no_main]

use tilecount::{Maze, flood, shortest_path};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for free in [None, Some("1é")] {
        if let Ok(reading) = Maze::read(bytes, free) {
            explore(reading.value);
        }
    }
});

fn explore(mut maze: Maze) {
    let _ = maze.open_marker((1, 1));
    if let Some(inside) = maze.inside() {
        assert!(inside.cells().all(|cell| maze.open().contains(cell)));
        assert!(maze.gaps().concat().iter().all(|&gap| inside.contains(gap)));
    }

    // Start from the first open cell too, since most inputs mark no start.
    let mut starts = maze.starts();
    starts.extend(maze.open().cells().next());
    let _ = maze.check_marks(&starts);
    let reached = flood(maze.open(), &starts);
    if let Some(goal) = maze.goal() {
        let path = shortest_path(maze.open(), &starts, goal);
        assert_eq!(path.is_some(), reached.contains(goal));
    }

    let paint = maze.usual_paint().to_string();
    let mut painted = Vec::new();
    maze.write_painted(&reached, &paint, &mut painted).unwrap();
    assert!(String::from_utf8(painted).is_ok());
}
