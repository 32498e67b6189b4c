//! Control characters in a user's text must not reach a terminal as they are.

use crate::shell::Shell;

/// This text would clear the screen, and then start another command.
const HARMFUL: &str = "\x1b[2J\u{9b}";
const SPELLED_OUT: &str = r"\u{1b}[2J\u{9b}";

/// Runs a command on a terminal, which `script` makes, and returns all that the terminal was sent.
fn on_terminal(shell: &Shell, command: &str) -> String {
    shell.write("command", command);
    shell.ok("NO_COLOR= script --quiet --return --command 'bash command' /dev/null")
}

#[test]
fn a_terminal_gets_them_spelled_out_and_a_pipe_gets_them_as_they_are() {
    let shell = Shell::new();
    shell.write(&format!("board{HARMFUL}"), "..\n");
    shell.write("maze", format!("#######\n#S   E#\n##{HARMFUL}\n"));
    shell.write("contest", format!("1\nX*X{HARMFUL}\n___\n"));
    for command in [
        "tilecount sweep '{f}' --tiles domino -p f=\"$(ls board*)\"",
        "tilecount maze maze --free ' '",
        "NO_COLOR=1 tilecount maze maze --free ' '",
        "tilecount judge maze contest",
    ] {
        let shown = on_terminal(&shell, command);
        assert!(shown.contains(SPELLED_OUT), "{command}: {shown:?}");
        assert!(!shown.contains("\x1b[2J"), "{command}: {shown:?}");
        assert!(shell.ok(command).contains(HARMFUL), "{command}");
    }
}

#[test]
fn the_programs_own_colours_still_reach_it() {
    let shell = Shell::new();
    shell.write("maze", "#####\n#S E#\n#####\n");
    for command in [
        "tilecount maze maze",
        "tilecount show 2x2 --tiles domino",
        "tilecount compose 2x2 1x2",
    ] {
        let shown = on_terminal(&shell, command);
        assert!(shown.contains("\x1b[0m"), "{command}: {shown:?}");
    }
}

#[test]
fn a_board_has_rulers_only_on_a_terminal() {
    let shell = Shell::new();
    let command = "tilecount board 2x1x12 --remove 1,0,10";
    let ruler = "            1\n  012345678901";
    let expected = format!("layer 0\n{ruler}\n0 ............\nlayer 1\n{ruler}\n0 ..........#.\n");
    assert_eq!(on_terminal(&shell, command).replace('\r', ""), expected);
    assert_eq!(shell.ok(command), "............\n--\n..........#.\n");
}
