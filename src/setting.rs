//! Every setting that a user can give, defined once: its names, the values that it takes, and its
//! help.
//!
//! The command line builds its options from this table, Python looks its keywords up in it, and a
//! [`Message`](crate::Message) refers to its entries.

/// How a setting is given. The text is what help shows in the place of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// It is on or off.
    Switch,
    /// It is on or off, or else on in the way that this word says.
    SwitchOr(&'static str),
    /// It has one value.
    One(&'static str),
    /// It has one path, in which no parameter of a sweep can stand.
    Folder(&'static str),
    /// It may repeat, and its values add up.
    Many(&'static str),
}

/// What a setting is about. A command takes whole groups, and its help has a heading for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Tiles,
    Board,
    Rules,
    Questions,
    Method,
    Limits,
    /// These belong to single commands, and are no part of a request.
    Other,
}

struct Definition {
    name: &'static str,
    takes: Takes,
    in_rust: &'static str,
    group: Group,
    help: &'static str,
}

/// Makes the enum and its definitions from one table. A setting's doc comment is its help.
macro_rules! settings {
    ($($group:ident {
        $($(#[doc = $help:literal])+ $setting:ident: $name:literal, $takes:expr, $in_rust:literal;)+
    })+) => {
        /// Something that a user can set: an option of the command, a keyword in Python, and a
        /// field or an argument in Rust.
        ///
        /// ```
        /// use tilecount::Setting;
        /// assert_eq!(Setting::named("mod"), Some(Setting::Modulus));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Setting {
            $($($(#[doc = $help])+ $setting,)+)+
        }

        impl Setting {
            pub(crate) const ALL: &[Self] = &[$($(Self::$setting,)+)+];

            fn definition(self) -> Definition {
                use Takes::{Folder, Many, One, Switch, SwitchOr};
                match self {
                    $($(Self::$setting => Definition {
                        name: $name,
                        takes: $takes,
                        in_rust: $in_rust,
                        group: Group::$group,
                        help: concat!($($help),+),
                    },)+)+
                }
            }
        }
    };
}

settings! {
    Tiles {
        /// Squares by side, such as 1,2,5..7; 'all' is every side that fits
        Squares: "squares", Many("SIDES"), "TileRequest::squares";
        /// Likewise cubes, on the cube lattice
        Cubes: "cubes", Many("SIDES"), "TileRequest::cubes";
        /// Likewise triangles, on the triangle lattice
        Triangles: "triangles", Many("SIDES"), "TileRequest::triangles";
        /// Pieces (monomino, domino, L3, T4, X5, ...), families (trominoes to octominoes,
        /// N-ominoes, rectangles, bars, staircases), sizes (2x3, 1x4..9) or drawings ('##/#.'),
        /// separated by commas. Other lattices have dihex, lozenge, 1x1x2, soma, kanoodle, N-hexes,
        /// N-iamonds, N-cubes and N-spheres
        Tiles: "tiles", Many("LIST"), "TileRequest::lists";
        /// Shapes drawn with '#', separated by blank lines, with any labels as their names
        TileFile: "tile-file", Many("FILE"), "TileRequest::files";
        /// A box of puzzle pieces, each used once: the connected parts of a drawing, with any
        /// letters or labels as their names
        Pieces: "pieces", Many("FILE"), "Shape::read_pieces";
        /// free (turn and flip), rotate (turn only) or fixed (as drawn) [default: free; for cubes
        /// and balls, rotate]
        Orient: "orient", One("HOW"), "TileSet::orient";
    }
    Board {
        /// A size such as 8x8 or 3x4x5, aztec:N, staircase:N, triangle:N, hexagon:N, hexagon:A,B,C,
        /// pyramid:N, tetrahedron:N, or a file: a drawing ('.' is free), a matrix (0 is free),
        /// coordinates, a PNG or an .xmpuzzle of BurrTools; '-' is standard input. count and solve
        /// also take a .dlx file of items and options
        Board: "board", One("BOARD"), "Problem::board";
        /// Cover a cell, counted from 0,0 at the top left, or a block such as 3..4,3..4 or, in
        /// steps, 0..6..2,1; it may repeat. With layers it is LAYER,ROW,COL, and in a table of
        /// words, a word
        Remove: "remove", Many("ROW,COL"), "Request::remove";
        /// Let a cell or a block stay empty, as '+' in a drawing does; it is given as for --remove
        Optional: "optional", Many("ROW,COL"), "Request::optional";
        /// The free characters of the board's file, or its free values; all others are covered
        Free: "free", One("CHARS"), "free";
        /// The darkest grey of a PNG that is free, from 1 to 255 [default: 128]
        Threshold: "threshold", One("N"), "threshold";
        /// The side of a cell in a PNG, in pixels
        Cell: "cell", One("N"), "Reader::cell";
        /// coordinates, matrix, drawing or words: the reading to take of a file that has two
        ReadAs: "read-as", One("FORM"), "Reader::read_as";
        /// The problem to take from an .xmpuzzle file, from 1
        Problem: "problem", One("N"), "Request::problem";
        /// The kind of cell: square, hex, triangle, cube or ball [default: square, or cube for a
        /// size AxBxC]
        Lattice: "lattice", One("KIND"), "lattice";
        /// Lay a tile as it is drawn, with its top left corner there, as in '##/#.@0,3'; it is
        /// taken from the supply, and the option may repeat. With layers it is
        /// DRAWING@LAYER,ROW,COL
        Place: "place", Many("DRAWING@ROW,COL"), "Problem::places";
        /// cylinder (join the left and right edges), torus, mobius (join them upside down), klein
        /// (that, and the top and bottom) or none
        Wrap: "wrap", One("HOW"), "Problem::wrap";
    }
    Rules {
        /// Let cells stay empty
        Pack: "pack", Switch, "Problem::pack";
        /// maximal (a packing with no room for another tile), tatami (no four corners meet),
        /// fault-free (every grid line cuts a tile), fault-free-rows or fault-free-cols; it may
        /// repeat
        Rule: "rule", Many("RULE"), "Problem::rules";
        /// Count the packings in which no two tiles are this leap apart: edge, king, knight, or A,B
        /// with its turns and flips; it may repeat
        Apart: "apart", Many("LEAP"), "Problem::apart";
        /// Count the packings in which every empty cell is this leap from a tile; it may repeat
        Dominate: "dominate", Many("LEAP"), "Problem::dominate";
        /// A tile, a family or 'total' comes in N colours; it may repeat, and the later holds
        Weight: "weight", Many("TILE=N"), "Problem::weights";
    }
    Questions {
        /// Count modulo M, from 1 to 2^63, prime or not; it may be written as 1e9+7 or 2^61-1
        Modulus: "mod", One("M"), "Problem::modulus";
        /// Print 'K COUNT' for each number K of copies of a tile, of a family, or of all tiles
        /// ('total'). It may repeat, for 'K1 K2 COUNT', and 'each' has a K for each tile. With
        /// 'symmetry', K is the number of symmetries that keep a tiling
        By: "by", Many("TILE"), "Problem::by";
        /// Print only the least K that has a tiling
        Fewest: "fewest", Switch, "Problem::fewest";
        /// Print only the greatest
        Most: "most", Switch, "Problem::most";
        /// Print the copies of a tile, of a family, or of all tiles ('total'), added up over all
        /// tilings
        Sum: "sum", One("TILE"), "Problem::sum";
        /// Count up to turns, flips, and the shifts of a wrapped board; --distinct=turns takes no
        /// flips. --by symmetry counts by the number K of those that keep a tiling
        Distinct: "distinct", SwitchOr("turns"), "Problem::distinct";
        /// Only the tilings that half-turn, quarter-turn, third-turn, sixth-turn, flip-rows,
        /// flip-cols, diagonal or antidiagonal keeps; it may repeat
        Symmetric: "symmetric", Many("NAME"), "Problem::symmetric";
    }
    Method {
        /// auto, split, memo, tree, search, backtrack, recurrence or determinant; all give the
        /// same answer [default: auto]
        Engine: "engine", One("NAME"), "Options::engine";
        /// Count again by another route, and exit 1 if the two differ
        Verify: "verify", Switch, "Options::verify";
        /// Save progress in FILE now and then, and on a signal to stop; go on from it if it exists
        Checkpoint: "checkpoint", One("FILE"), "Options::checkpoint";
        /// Let a table that does not fit --memory lie in a file in this folder
        Scratch: "scratch", Folder("DIR"), "Options::scratch";
    }
    Limits {
        /// Threads to use [default: the cores that the process may use]
        Threads: "threads", One("N"), "Options::threads";
        /// Memory to stay within, such as 8GiB [default: most of what the process may use]
        Memory: "memory", One("SIZE"), "Options::memory";
        /// When to give up, such as 90s or 2h; a bare number is seconds
        Timeout: "timeout", One("TIME"), "Options::timeout";
    }
    Other {
        /// Do part I (from 0) of N independent parts, and print a partial result for 'merge'
        Shard: "shard", One("I/N"), "Problem::count_shard";
        /// A parameter. VALUES are words and ranges (1..20, 2..20..2, 0..{d} after a parameter d)
        /// split at ',', or whole texts split at ';'
        Parameter: "param", Many("NAME=VALUES"), "parameters";
        /// The width of the strip; for cubes and balls, the size of a layer, such as 2x3
        Cols: "cols", One("W"), "Strip::cols";
        /// Take every Nth length: a(n) is then the count on N*n rows
        Step: "step", One("N"), "Strip::step";
        /// The number of copies, or 'any' [default: 2]
        Copies: "copies", One("N"), "Copies";
        /// The start: ROW,COL from 0, or a character [default: '*', or else a lone 'S'; in a
        /// picture, the first of two gaps in the outer wall]
        From: "from", One("CELL"), "Journey::from";
        /// The goal, likewise; of several cells with that character, the nearest [default: a lone
        /// 'E', or the other gap]
        To: "to", One("CELL"), "Journey::to";
        /// Let the path go round the outside of the outer wall
        Outside: "outside", Switch, "Journey::may_go_outside";
    }
}

impl Setting {
    /// Finds the setting that has this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }

    /// Its name in lower case, such as `tile-file`. Each front end makes its own spelling from
    /// this.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// Says whether it is a switch, or has one value or many.
    pub fn takes(self) -> Takes {
        self.definition().takes
    }

    /// The field or the function that stands for it in this crate.
    pub(crate) fn in_rust(self) -> &'static str {
        self.definition().in_rust
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn group(self) -> Group {
        self.definition().group
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn help(self) -> &'static str {
        self.definition().help.trim_start()
    }
}
